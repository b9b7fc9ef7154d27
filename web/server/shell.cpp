#include <algorithm>

#include "base/files/embedded.h"
#include "base/pages/page.h"
#include "web/server/call.h"

namespace drop7::web {
namespace {

DROP7_EMBED_FILE(app_script, DROP7_BUNDLE ".js")
DROP7_EMBED_FILE(app_style, DROP7_BUNDLE ".css")

// Every address in it is relative, so a proxy may put it in a folder.
constexpr const char* kShell = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>Drop7</title><link rel="icon" href="icon.svg"><link rel="stylesheet" href="app.css">
<script defer src="app.js"></script></head>
<body><noscript>These pages need JavaScript.</noscript></body></html>
)";

constexpr const char* kIcon = R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<circle cx="16" cy="16" r="16" fill="#3f5fd9"/><path d="M10 9h12l-7 16" fill="none" stroke="#fff" stroke-width="4"/></svg>
)";

// As in web/client/app.ts.
constexpr std::array kPagePaths = {"/",       "/game", "/analyse", "/learn",
                                   "/global", "/runs", "/rules"};

}  // namespace

std::optional<Response> shell_file(const std::string& path) {
  if (std::ranges::count(kPagePaths, path) != 0) return Response{kShell, "text/html"};
  if (path == "/app.js") return Response{std::string(text_of(app_script())), "text/javascript"};
  if (path == "/app.css")
    return Response{std::string(page_style()) += text_of(app_style()), "text/css"};
  if (path == "/icon.svg") return Response{kIcon, "image/svg+xml"};
  return std::nullopt;
}

}  // namespace drop7::web
