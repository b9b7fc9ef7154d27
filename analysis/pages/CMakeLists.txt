drop7_library(COLD USES analysis base/pages)
drop7_embed_file(replay.cpp analysis/pages/replay.css)
