#include "base/pages/page.h"

#include <fmt/format.h>

#include "base/files/embedded.h"

namespace drop7 {

DROP7_EMBED(page_style)

namespace {

Html definitions(const std::vector<Fact>& facts, bool boxed) {
  Html list;
  for (const auto& [name, value] : facts) {
    const Html entry = tag("dt", name) + tag("dd", value);
    list += boxed ? tag("div", entry) : entry;
  }
  return list;
}

}  // namespace

Html::Html(std::string_view text) {
  for (const char c : text) {
    switch (c) {
      case '&': markup_ += "&amp;"; break;
      case '<': markup_ += "&lt;"; break;
      case '>': markup_ += "&gt;"; break;
      case '"': markup_ += "&quot;"; break;
      case '\'': markup_ += "&#39;"; break;
      default: markup_ += c;
    }
  }
}

Html Html::raw(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html tag(std::string_view opening, const Html& content) {
  return Html::raw(
      fmt::format("<{}>{}</{}>", opening, content.markup(), opening.substr(0, opening.find(' '))));
}

Html section(std::string_view heading, std::string_view explanation, const Html& body) {
  const Html note = explanation.empty() ? Html() : tag("p class='note'", explanation);
  return tag("section", tag("h2", heading) + note + body) + "\n";
}

Html html_table(const std::vector<std::vector<Html>>& rows, std::string_view alignment) {
  Html body;
  for (const std::vector<Html>& row : rows) {
    const char* kind = &row == &rows.front() ? "th" : "td";
    Html cells;
    for (std::size_t i = 0; i < row.size(); ++i) {
      cells += tag(fmt::format("{} class='{}'", kind, alignment.at(i)), row[i]);
    }
    body += tag("tr", cells) + "\n";
  }
  return tag("div class='scroll'", tag("table", body));
}

Html tiles(const std::vector<Fact>& facts) {
  return tag("dl class='tiles'", definitions(facts, true));
}

Html fact_list(const std::vector<Fact>& facts) {
  return tag("dl class='facts'", definitions(facts, false));
}

std::string page(std::string_view title, const Html& subtitle, const Html& body,
                 std::string_view more_style) {
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}{2}</style></head>
<body><header><h1>{0}</h1><p>{3}</p></header>
<main>{4}</main></body></html>
)",
                     Html(title).markup(), text_of(page_style()), more_style, subtitle.markup(),
                     body.markup());
}

}  // namespace drop7
