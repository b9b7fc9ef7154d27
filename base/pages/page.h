#pragma once

// The parts of a page, and the page as one file with nothing to fetch.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace drop7 {

// Plain text is escaped on its way in, so a user's text stays text.
class Html {
 public:
  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  // For markup of our own making.
  static Html raw(std::string markup);

  Html& operator+=(const Html& more);
  const std::string& markup() const { return markup_; }

 private:
  std::string markup_;
};

inline Html operator+(Html first, const Html& second) { return first += second; }

// `opening` is our own markup: the tag's name and any attributes, like "p class='note'".
Html tag(std::string_view opening, const Html& content = {});

Html section(std::string_view heading, std::string_view explanation, const Html& body);
// The first row holds the headings. `alignment` has an l or an r for each column. On a phone each
// row of a wide table becomes a card.
Html html_table(const std::vector<std::vector<Html>>& rows, std::string_view alignment);

using Fact = std::pair<std::string, Html>;
// Large figures side by side, and a plain list.
Html tiles(const std::vector<Fact>& facts);
Html fact_list(const std::vector<Fact>& facts);

struct Page {
  std::string title;
  Html answer;  // what the reader came for, in a plain sentence
  Html body;
};

// Our own CSS and script for one page, and the JSON that the script finds in the element `data`.
struct PageCode {
  std::string_view style{};
  std::string_view script{};
  std::string json{};
};

std::string page_file(const Page& page, const PageCode& code = {});

// The CSS of every page.
std::string_view page_style();

}  // namespace drop7
