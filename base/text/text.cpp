#include "base/text/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>

#include "base/files/file.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

// Insertions, deletions, changes and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) cost[i][0] = i;
  for (std::size_t j = 0; j <= b.size(); ++j) cost[0][j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    for (std::size_t j = 1; j <= b.size(); ++j) {
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

std::string replace_all(std::string_view text, char from, std::string_view to) {
  std::string replaced;
  for (const char& c : text) replaced += c == from ? to : std::string_view(&c, 1);
  return replaced;
}

constexpr std::size_t kLongestQuotation = 80;

}  // namespace

std::string clean_text(std::string_view saved, std::string_view name) {
  if (utf8::starts_with_bom(saved)) saved.remove_prefix(3);
  if (const std::size_t at = std::min(utf8::find_invalid(saved), saved.find('\0'));
      at < saved.size()) {
    throw UserError(fmt::format("{} is not UTF-8 text, at line {}: save it as UTF-8", name,
                                1 + std::ranges::count(saved.substr(0, at), '\n')));
  }
  std::string text;
  text.reserve(saved.size());
  char previous = '\0';
  for (const char c : saved) {
    if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
    previous = c;
  }
  return text;
}

std::string read_text_file(const fs::path& path, std::size_t limit) {
  return clean_text(read_file(path, limit), path.string());
}

std::vector<Line> content_lines(std::string_view text, char comment) {
  std::vector<Line> lines;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    const std::string_view content = trim(whole.substr(0, whole.find(comment)));
    if (!content.empty()) lines.push_back({number, std::string(content)});
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
  }
  return lines;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\f", "\v", "\xc2\xa0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  std::size_t start = text.find_first_not_of(separators);
  while (start != std::string_view::npos) {
    const std::size_t end = text.find_first_of(separators, start);
    pieces.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < pieces.size(); ++i)
    text.append(i == 0 ? "" : separator).append(pieces[i]);
  return text;
}

std::string wrapped(std::string_view text, std::size_t width, const std::string& indent) {
  std::vector<std::string> lines;
  for (const std::string& word : split(text)) {
    if (lines.empty() || lines.back().size() + word.size() >= width) {
      lines.push_back(word);
    } else {
      lines.back() += ' ' + word;
    }
  }
  return join(lines, '\n' + indent);
}

std::string printable(std::string_view text, std::string_view kept) {
  std::string shown;
  shown.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    // U+0080 to U+009F, which terminals obey too.
    const bool is_high =
        text[at] == '\xc2' && at + 1 < text.size() && (text[at + 1] & 0xe0) == 0x80;
    const unsigned char c = text[is_high ? ++at : at];
    if (is_high || c == 0x7f || (c < ' ' && kept.find(text[at]) == kept.npos)) {
      shown += fmt::format("\\u{:04x}", c);
    } else {
      shown += text[at];
    }
  }
  return shown;
}

std::string in_quotes(std::string_view text) {
  std::size_t kept = std::min(text.size(), kLongestQuotation);
  while (kept > 0 && kept < text.size() && (text[kept] & 0xc0) == 0x80) --kept;  // whole characters
  return "'" + printable(text.substr(0, kept)) + (kept < text.size() ? "…'" : "'");
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& names) {
  const std::string word = to_lower(typed.substr(0, kLongestQuotation));
  std::size_t least = 2 + word.size() / 4;
  std::string suggestion;
  for (const std::string& name : names) {
    const std::string known = to_lower(name.substr(0, kLongestQuotation));
    const bool shortened = word.size() >= 4 && known.starts_with(word);
    const std::size_t distance =
        std::min(edit_distance(word, known), shortened ? 2 : std::string::npos);
    if (distance < least) {
      least = distance;
      suggestion = "; did you mean " + in_quotes(name) + "?";
    }
  }
  return suggestion;
}

std::string csv_field(std::string_view text) {
  const bool formula = text.find_first_of("\t\r") == 0 || trim(text).find_first_of("=+-@") == 0;
  std::string field = formula ? "'" : "";
  field += text;
  if (field.find_first_of(",;\"\t\r\n") == std::string::npos) return field;
  return fmt::format("\"{}\"", replace_all(field, '"', "\"\""));
}

std::string slug(std::string_view text, std::string_view fallback) {
  std::string words = to_lower(text);
  std::ranges::replace_if(
      words, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, ' ');
  words = join(split(words), "-");
  return words.empty() ? std::string(fallback) : words;
}

std::string shell_word(std::string_view text) {
  const bool plain = std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,:/@").find(c) != std::string_view::npos;
  });
  if (plain && !text.empty()) return std::string(text);
  return fmt::format("'{}'", replace_all(text, '\'', "'\\''"));
}

}  // namespace drop7
