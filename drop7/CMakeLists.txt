drop7_library(LINKS fmt::fmt)
