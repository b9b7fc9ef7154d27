drop7_library(game USES fmt::fmt)
