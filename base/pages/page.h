#pragma once

// The parts of a page, and the page as one file with nothing to fetch.

#include "base/text/table.h"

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

// Nothing if the body is empty.
Html section(std::string_view heading, std::string_view explanation, const Html& body);

// Nothing if it has no rows. On a phone each row of a wide table becomes a card.
Html html_table(const Table& table);
// What a page shows in the cell.
Html content_of(const Cell& cell);
// A cell that a page shows in its own way, one that only a page shows, and a picture likewise.
Cell shown_as(Cell cell, const Html& content);
Cell only_on_page(Cell cell);
Cell picture(const Html& heading, const Html& content);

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
