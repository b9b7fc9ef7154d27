#include "base/pages/page.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include "base/files/embedded.h"
#include "base/files/sha256.h"

namespace drop7 {

DROP7_EMBED(page_css)

namespace {

Html definitions(const std::vector<Fact>& facts, bool boxed) {
  Html list;
  for (const auto& [name, value] : facts) {
    const Html entry = tag("dt", name) + tag("dd", value);
    list += boxed ? tag("div", entry) : entry;
  }
  return list;
}

// In the form that a content security policy takes.
std::string script_hash(std::string_view script) {
  Sha256 sha256;
  sha256.write_bytes(bytes_of(script));
  const Digest digest = sha256.digest();
  std::array<unsigned char, 64> text{};
  const int length = EVP_EncodeBlock(
      text.data(), reinterpret_cast<const unsigned char*>(digest.data()), digest.size());
  return "'sha256-" + std::string(text.begin(), text.begin() + length) + "'";
}

// No text in it can end the element.
Html json_element(std::string_view json) {
  std::string safe;
  for (const char c : json) safe += c == '<' ? "\\u003c" : std::string(1, c);
  return tag("script type='application/json' id='data'", Html::raw(safe));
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
  if (body.markup().empty()) return {};
  const Html note = explanation.empty() ? Html() : tag("p class='note'", explanation);
  return tag("section", tag("h2", heading) + note + body) + "\n";
}

Html html_table(const Table& table) {
  constexpr std::size_t kMostOnPhone = 3;
  if (table.empty()) return {};
  struct Column {
    Html heading;
    bool is_figure;
    std::vector<Html> cells;
  };
  std::vector<Column> columns;
  for (std::size_t i = 0; i < table.front().size(); ++i) {
    const Cell& top = table.front()[i];
    Column column{Html(top.heading) + Html::raw(top.heading_markup), false, {}};
    bool is_used = false;
    for (const Row& row : table) {
      const Cell& cell = row.at(i);
      column.cells.push_back(content_of(cell));
      column.is_figure |= cell.is_figure;
      is_used |= !column.cells.back().markup().empty();
    }
    if (!is_used || column.heading.markup().empty()) continue;
    for (std::size_t row = 0; top.is_minor && row < table.size(); ++row)
      columns.back().cells[row] += tag("small", column.heading + " " + column.cells[row]);
    if (!top.is_minor) columns.push_back(std::move(column));
  }
  std::vector<Html> rows(table.size() + 1);
  for (const auto& [heading, is_figure, cells] : columns) {
    // A heading that is only text is fit for an attribute.
    const bool is_label = !rows[0].markup().empty() && !heading.markup().starts_with('<');
    const std::string style = is_figure ? " class='r'" : " class='l'";
    rows[0] += tag("th" + style, heading);
    for (std::size_t row = 0; row < cells.size(); ++row)
      rows[row + 1] += tag(
          "td" + style + (is_label ? " data-label='" + heading.markup() + "'" : ""), cells[row]);
  }
  Html body;
  for (const Html& row : rows) body += tag("tr", row) + "\n";
  return tag("div class='scroll'",
             tag(columns.size() > kMostOnPhone ? "table class='cards'" : "table", body));
}

Html content_of(const Cell& cell) {
  return cell.markup.empty() ? Html(cell.text) : Html::raw(cell.markup);
}

Cell shown_as(Cell cell, const Html& content) {
  cell.markup = content.markup();
  return cell;
}

Cell only_on_page(Cell cell) {
  cell.heading_markup = Html(std::exchange(cell.heading, {})).markup();
  return cell;
}

Cell picture(const Html& heading, const Html& content) {
  Cell cell = shown_as({"", "", ""}, content);
  cell.heading_markup = heading.markup();
  return cell;
}

Html tiles(const std::vector<Fact>& facts) {
  return tag("dl class='tiles'", definitions(facts, true));
}

Html fact_list(const std::vector<Fact>& facts) {
  return tag("dl class='facts'", definitions(facts, false));
}

std::string page_file(const Page& page, const PageCode& code) {
  const bool has_script = !code.script.empty();
  const Html scripts =
      has_script ? json_element(code.json) + tag("script", Html::raw(std::string(code.script)))
                 : Html();
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src {5}">
<title>{0}</title><style>{1}{2}</style></head>
<body><header><h1>{0}</h1><p class="answer">{3}</p></header>
<main>{4}</main>{6}</body></html>
)",
                     Html(page.title).markup(), page_style(), code.style, page.answer.markup(),
                     page.body.markup(), has_script ? script_hash(code.script) : "'none'",
                     scripts.markup());
}

std::string_view page_style() { return text_of(page_css()); }

}  // namespace drop7
