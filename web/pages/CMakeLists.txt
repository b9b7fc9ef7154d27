drop7_library(COLD USES analysis base/pages)
drop7_embed_bundle(drop7_web_pages pages.cpp offline)
