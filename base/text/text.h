#pragma once

// Text as people type and save it.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/path.h"
#include "drop7/numbers.h"

namespace drop7 {

// A UTF-8 file's text, with \n line ends and no byte-order mark. Line numbers are kept. Throws
// UserError, naming `name`, for anything else.
std::string clean_text(std::string_view saved, std::string_view name);

constexpr std::size_t kLargestTextFile = std::size_t{256} << 20;
constexpr std::size_t kLargestTypedFile = 1 << 20;  // experiments, settings, sweeps and weights
std::string read_text_file(const fs::path& path, std::size_t limit = kLargestTextFile);

struct Line {
  int number = 0;    // from 1
  std::string text;  // trimmed
};
// The lines of clean text that are not blank once anything from `comment` on is dropped.
std::vector<Line> content_lines(std::string_view text, char comment = '\0');

// Only ASCII letters change.
std::string to_lower(std::string_view text);
// Drops white space, no-break spaces included, from both ends.
std::string_view trim(std::string_view text);
// The pieces between runs of any of `separators`; none is empty.
std::vector<std::string> split(std::string_view text, std::string_view separators = " \t");
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

// In lines of at most `width` bytes where the words allow. `indent` begins each after the first.
std::string wrapped(std::string_view text, std::size_t width, const std::string& indent = {});

// Like `512M`, `8GB` or `1.5GiB`, all in powers of 1,024; a bare number is bytes.
std::optional<std::uint64_t> parse_byte_count(std::string_view text);

// With control characters, but for those in `kept`, written as JSON does, like \u001b.
std::string printable(std::string_view text, std::string_view kept = {});
// A user's text for a one-line message: printable, in single quotes, and cut if long.
std::string in_quotes(std::string_view text);
// "; did you mean 'NAME'?" for the nearest of `names`, or nothing if none is near.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& names);

// A text cell: quoted if need be, and after an apostrophe if a spreadsheet would take it for a
// formula. Not for numbers, which may begin with a minus.
std::string csv_field(std::string_view text);
// Lower-case letters and digits, with one hyphen for each run of anything else; or `fallback`.
std::string slug(std::string_view text, std::string_view fallback);
// One word of a shell command.
std::string shell_word(std::string_view text);

// For people: "1,234,568", "+1,234", "3m 20s", "1.5 GiB".
std::string with_commas(double number);
// Like "1 game" and "1,024 games".
std::string counted(double count, std::string_view noun);
std::string signed_with_commas(double number);
std::string duration_text(double seconds);
std::string byte_count_text(std::uint64_t bytes);

// Columns as wide as their widest cell, which is made printable. `alignment` has an l or an r for
// each.
std::string text_table(std::vector<std::vector<std::string>> rows, std::string_view alignment);

constexpr std::size_t kMostCsvColumns = 1024;
// Takes clean text that begins at `first_line` of its file. Cells are trimmed, and may be in double
// quotes; blank rows are passed over. Puts the row's line before any UserError from `visit`.
void for_each_csv_row(std::string_view text, char separator, int first_line,
                      const std::function<void(std::vector<std::string>)>& visit);

}  // namespace drop7
