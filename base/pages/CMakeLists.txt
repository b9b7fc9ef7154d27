drop7_library(COLD LINKS OpenSSL::Crypto)
drop7_embed_file(page.cpp base/pages/page.css)
