drop7_library(COLD USES web/pages analysis/leaderboard screen train LINKS PkgConfig::microhttpd)
drop7_embed_bundle(drop7_web_server shell.cpp app)
