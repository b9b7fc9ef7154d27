drop7_library(COLD)
drop7_embed_file(page.cpp base/pages/page.css)
