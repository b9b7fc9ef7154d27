#include "drop7/typed.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "drop7/error.h"
#include "drop7/numbers.h"
#include "drop7/wave.h"

namespace drop7 {
namespace {

constexpr std::size_t kLongestTypedBoard = 2000;
constexpr std::string_view kDrawnCells = ".1234567#%";  // by their digits
constexpr std::string_view kPunctuation = " \t\r\n,;/[](){}'\"";

bool is_among(char c, std::string_view all) { return all.find(c) != std::string_view::npos; }

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// -1 if it stands for no cell.
int content_of(char c) { return is_digit(c) ? c - '0' : static_cast<int>(kDrawnCells.find(c)); }

// Puts spaces for each `phrase`, and for so many characters after it.
void blank_out(std::string& text, std::string_view phrase, std::size_t more = 0) {
  for (std::size_t at = 0; (at = text.find(phrase, at)) != std::string::npos;)
    std::fill_n(&text[at], std::min(phrase.size() + more, text.size() - at), ' ');
}

// Plain text in which each word like 3.0, 3. or 3.000e+00 is the digit that it stands for.
std::string with_bare_digits(std::string_view typed) {
  const std::string text = plain_text(typed);
  std::string bare;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = std::max(std::min(text.find_first_of(kPunctuation, at), text.size()), at + 1);
    const std::string word = text.substr(at, end - at);
    const double number = word.size() > 1 && word[1] == '.' ? parse_real(word).value_or(-1) : -1;
    bare += number == word[0] - '0' && number >= 0 ? word.substr(0, 1) : word;
  }
  return bare;
}

// Whether a minus sign stands before a digit. One that follows a cell only parts two cells.
bool has_negative(const std::string& text) {
  for (std::size_t at = 0; (at = text.find('-', at)) != std::string::npos; ++at) {
    const bool begins_word = at == 0 || is_among(text[at - 1], kPunctuation) || text[at - 1] == '|';
    if (begins_word && is_digit(text[at + 1])) return true;
  }
  return false;
}

// Less what our drawing, NumPy and PyTorch put around the cells.
std::string without_frame(std::string_view typed) {
  if (typed.size() > kLongestTypedBoard)
    throw UserError(fmt::format("a board is written in at most {} bytes", kLongestTypedBoard));
  std::string text = with_bare_digits(typed);
  blank_out(text, "next disc ", 1);
  blank_out(text, "rise in ", 1);
  for (const char* word : {"np.uint8", "np.int64", "np.", "array", "tensor"}) blank_out(text, word);
  return text.substr(
      0, std::min({text.find("dtype"), text.find("device"), text.find("+-", text.rfind('|'))}));
}

std::string digits_of(const std::string& text) {
  if (has_negative(text))
    throw UserError("the board has a negative number: a cover is 8 if solid, and 9 if cracked");
  // NumPy wraps a long list anywhere.
  const std::string_view row_ends = is_among('[', text) ? "]" : "/\n";
  std::string digits;
  std::size_t run = 0;
  for (const char c : text + ' ') {
    if (const int content = content_of(c); content >= 0) {
      digits += static_cast<char>('0' + content);
      ++run;
      continue;
    }
    if (!is_among(c, kPunctuation) && !is_among(c, "|+-_"))
      throw UserError(
          fmt::format("after {} cells, the board has something other than a digit, '.', '#' or '%'",
                      digits.size()));
    const bool ends_row = std::exchange(run, 0) > 1 || is_among(c, row_ends);
    if (ends_row && digits.size() % kColumns != 0 && digits.size() < kCells)
      throw UserError(fmt::format(
          "a board is 49 cells in rows of 7, but this one breaks off after {}", digits.size()));
  }
  return digits;
}

std::string_view bare(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kPunctuation), text.size()));
  return text.substr(0, text.find_last_not_of(kPunctuation) + 1);
}

// Removes and returns the last word.
std::string_view take_last(std::string_view& text) {
  text = bare(text);
  const std::string_view word = text.substr(text.find_last_of(kPunctuation) + 1);
  text.remove_suffix(word.size());
  return word;
}

}  // namespace

Board typed_board(std::string_view text) {
  const bool is_plain = text.find_first_not_of("0123456789") == std::string_view::npos;
  const Board board = is_plain ? parse_board(text) : parse_board(digits_of(without_frame(text)));
  if (CellSet popped = next_wave(board.planes).popped; popped != 0) {
    const CellSet cell = take_first_cell(popped);
    throw UserError(fmt::format("impossible board: the {} in column {} would have popped",
                                board.content(cell), std::countr_zero(cell) / 8));
  }
  return board;
}

Position typed_position(std::string_view board, std::string_view next_disc,
                        std::string_view moves_until_rise) {
  return parse_position(to_text(typed_board(board)), bare(with_bare_digits(next_disc)),
                        bare(with_bare_digits(moves_until_rise)));
}

Position typed_position(std::string_view line) {
  std::string text = with_bare_digits(line);
  int cells = 0;
  const auto begins_comment = [&](char c) {
    return content_of(c) >= 0 && ++cells > kCells && c == '#';
  };
  text.erase(std::ranges::find_if(text, begins_comment), text.end());
  const std::size_t next = std::min(text.find("next"), text.find("disc"));
  const bool rise_is_first = next != std::string::npos && text.find("rise") < next;
  for (const char* word : {"position", "board", "next", "disc", "rise", " in ", "=", ":"})
    blank_out(text, word);
  std::string_view rest = text;
  std::string_view moves_until_rise = take_last(rest);
  std::string_view next_disc = take_last(rest);
  if (rise_is_first) std::swap(next_disc, moves_until_rise);
  if (bare(rest).empty() || cells < kCells)
    throw UserError("expected 'BOARD NEXT RISE', with a board of 49 cells");
  return typed_position(rest, next_disc, moves_until_rise);
}

std::vector<int> typed_columns(std::string_view typed, bool ranges) {
  const auto refuse = [&] {
    throw UserError(fmt::format("a list of columns has digits from 0 to 6, like {}",
                                ranges ? "0,2,4-6" : "3324 or 3,3,2,4"));
  };
  std::string text = with_bare_digits(typed);
  // Between commas, 10 is a number and not two columns.
  const auto are_digits = [](char a, char b) { return is_digit(a) && is_digit(b); };
  const bool has_long_number = std::ranges::adjacent_find(text, are_digits) != text.end();
  if (has_negative(text) || (is_among(',', text) && has_long_number)) refuse();
  std::erase_if(text, [](char c) { return is_among(c, kPunctuation); });
  std::vector<int> columns;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    std::size_t dash = 0;
    for (const std::string_view form : {"-", ".."}) {
      if (ranges && !columns.empty() && rest.starts_with(form) && rest != form) dash = form.size();
    }
    rest.remove_prefix(dash);
    const int column = rest.front() - '0';
    if (column < (dash != 0 ? columns.back() : 0) || column >= kColumns) refuse();
    while (dash != 0 && columns.back() + 1 < column) columns.push_back(columns.back() + 1);
    columns.push_back(column);
  }
  if (columns.empty()) refuse();
  return columns;
}

}  // namespace drop7
