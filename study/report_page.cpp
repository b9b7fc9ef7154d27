#include "study/report_page.h"

#include <fmt/core.h>

namespace drop7 {
namespace {

constexpr std::string_view kStyle = R"(
:root{color-scheme:light dark;--paper:#f6f5f1;--card:#fff;--ink:#1c2330;--faint:#616b7a;
--rule:#e0e2e6;--good:#17784a;--bad:#bb3327;--unsure:#8f6408;--s0:#2563c9;--s1:#d9650d;--s2:#12917c;
--s3:#b2479b;--s4:#6b7280;--s5:#a08a00;--s6:#7454d1;--s7:#c93a4a}
@media(prefers-color-scheme:dark){:root{--paper:#12161d;--card:#1b212b;--ink:#e6e9ee;--faint:#9aa4b3;
--rule:#323b49;--good:#55cf93;--bad:#f4847a;--unsure:#e3b74e;--s0:#6ea3f7;--s1:#f59a52;--s2:#46c7b1;
--s3:#e085cd;--s4:#a3abb8;--s5:#d4c04a;--s6:#a791f2;--s7:#f27d8a}}
*{box-sizing:border-box}
body{margin:0 auto;max-width:1120px;padding:28px 20px 48px;background:var(--paper);color:var(--ink);
font:15px/1.5 system-ui,sans-serif;font-variant-numeric:tabular-nums}
h1{margin:0;font-size:27px;line-height:1.25}h2{margin:0;font-size:18px}
h1,h2,p,dd{overflow-wrap:anywhere}
header p,.note{margin:2px 0 14px;color:var(--faint)}
section,.tiles div,.warning{background:var(--card);border:1px solid var(--rule);border-radius:10px}
section{margin:0 0 16px;padding:18px 20px;min-width:0}
.warning{margin:0 0 16px;padding:10px 16px;border-left:5px solid var(--unsure)}
.pair{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr));gap:0 16px}
.tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(150px,1fr));gap:12px;margin:0 0 16px}
.tiles div{padding:12px 16px}dt{color:var(--faint)}dd{margin:0}
.tiles dd{font-size:22px;font-weight:600}
.facts{display:grid;grid-template-columns:fit-content(35%) 1fr;gap:5px 24px;margin:10px 0 0}
.scroll{overflow-x:auto}table{width:100%;border-collapse:collapse}
th{color:var(--faint);font-size:13px;font-weight:500;vertical-align:bottom}
td{border-top:1px solid var(--rule)}td,th{padding:6px 8px}
.l{text-align:left}.r{text-align:right}td.r{white-space:nowrap}
small{display:block;color:var(--faint);font-size:12.5px;font-weight:400}
code{font:13px ui-monospace,monospace;overflow-wrap:anywhere}
.good{color:var(--good)}.bad{color:var(--bad)}.unsure{color:var(--unsure)}.faint{color:var(--faint)}
.s0{color:var(--s0)}.s1{color:var(--s1)}.s2{color:var(--s2)}.s3{color:var(--s3)}
.s4{color:var(--s4)}.s5{color:var(--s5)}.s6{color:var(--s6)}.s7{color:var(--s7)}
.key{display:inline-block;width:10px;height:10px;margin-right:6px;border-radius:3px;
background:currentColor}.legend>span{margin-right:16px}
svg{display:block;overflow:visible;fill:currentColor}svg text{font-size:12px;fill:var(--faint)}
.chart{width:100%}.grid{stroke:var(--rule)}
.line{fill:none;stroke:currentColor;stroke-width:2;stroke-linejoin:round}
.mark{stroke:var(--faint);stroke-dasharray:4 3}
)";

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
                     Html(title).markup(), kStyle, more_style, subtitle.markup(), body.markup());
}

}  // namespace drop7
