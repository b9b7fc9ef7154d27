#include "base/files/stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{1} << 16;

}  // namespace

void ByteSource::read_exactly(std::span<std::byte> buffer) {
  if (read_some(buffer) != buffer.size()) throw UserError(name() + " is cut short");
}

std::string ByteSource::read_string(std::size_t limit) {
  const auto size = read<std::uint32_t>();
  if (size > limit) {
    throw UserError(name() + " is damaged: it claims a text of " + std::to_string(size) + " bytes");
  }
  std::string text(size, '\0');
  read_exactly(std::as_writable_bytes(std::span(text)));
  return text;
}

void ByteSource::require_header(std::string_view magic, std::uint32_t version, const char* kind,
                                const char* ending) {
  std::string found(magic.size(), '\0');
  read_some(std::as_writable_bytes(std::span(found)));
  if (found != magic)
    throw UserError(fmt::format("{} is not a {} ({}) file", name(), kind, ending));
  if (const auto own = read<std::uint32_t>(); own != version)
    throw UserError(fmt::format("{} has {} format version {}, and this program reads up to {}",
                                name(), kind, own, version));
}

std::string ByteSource::read_rest(std::size_t limit) try {
  std::string contents;
  std::vector<std::byte> piece(kPieceBytes);
  while (const std::size_t size = read_some(piece)) {
    if (size > limit - contents.size()) {
      throw UserError(name() + " is too large: the limit is " + std::to_string(limit) + " bytes");
    }
    contents += text_of({piece.data(), size});
  }
  return contents;
} catch (const std::bad_alloc&) {
  throw UserError("there is not enough memory to read " + name());
}

void ByteSource::require_end() {
  std::byte extra{};
  if (read_some({&extra, 1}) != 0) throw UserError(name() + " is damaged: bytes follow its end");
}

void ByteSink::write_string(std::string_view text) {
  write(static_cast<std::uint32_t>(text.size()));
  write_text(text);
}

std::uint64_t copy_stream(ByteSource& source, ByteSink& sink) {
  std::vector<std::byte> piece(kPieceBytes);
  std::uint64_t total = 0;
  while (const std::size_t size = source.read_some(piece)) {
    sink.write_bytes({piece.data(), size});
    total += size;
  }
  return total;
}

std::size_t MemorySource::read_some(std::span<std::byte> buffer) {
  const std::size_t size = std::min(buffer.size(), rest_.size());
  std::copy_n(rest_.begin(), size, buffer.begin());
  rest_ = rest_.subspan(size);
  return size;
}

}  // namespace drop7
