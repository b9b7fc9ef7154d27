drop7_library(COLD USES web/pages analysis/leaderboard screen study train
  LINKS PkgConfig::microhttpd PkgConfig::icu)
drop7_embed_bundle(drop7_web_server shell.cpp app)
