// The part of base/text/text.h that turns a saved file into clean text.

#include <iconv.h>

#include <algorithm>

#include "base/files/file.h"
#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

// Nothing if `text` is not in that encoding.
std::optional<std::string> to_utf8(std::string_view text, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string converted(3 * text.size(), '\0');
  char* from = const_cast<char*>(text.data());
  char* to = converted.data();
  std::size_t unread = text.size();
  std::size_t room = converted.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) return std::nullopt;
  converted.resize(converted.size() - room);
  return converted;
}

std::optional<std::string> decode(std::string_view saved) {
  if (std::ranges::all_of(saved, [](unsigned char c) { return c < 0x80; }))
    return std::string(saved);
  if (saved.starts_with("\xff\xfe")) return to_utf8(saved.substr(2), "UTF-16LE");
  if (saved.starts_with("\xfe\xff")) return to_utf8(saved.substr(2), "UTF-16BE");
  if (saved.starts_with("\xef\xbb\xbf")) saved.remove_prefix(3);
  if (auto text = to_utf8(saved, "UTF-8")) return text;
  return to_utf8(saved, "WINDOWS-1252");
}

}  // namespace

std::string clean_text(std::string_view saved, std::string_view name) {
  const auto decoded = decode(saved);
  if (!decoded || decoded->find('\0') != std::string::npos) {
    throw UserError(std::string(name) + " is not a text file");
  }
  std::string text;
  text.reserve(decoded->size());
  char previous = '\0';
  for (const char c : *decoded) {
    if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
    previous = c;
  }
  return text;
}

std::string read_text_file(const std::filesystem::path& path, std::size_t limit) {
  return clean_text(read_file(path, limit), path.string());
}

}  // namespace drop7
