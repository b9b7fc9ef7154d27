#pragma once

// Streams of bytes, and the little-endian numbers that every binary format is made of.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace drop7 {

static_assert(std::endian::native == std::endian::little,
              "numbers are stored as they lie in memory");

using Bytes = std::span<const std::byte>;

inline Bytes bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string_view text_of(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Every failure is a UserError that begins with name().
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Fills `buffer` unless the stream ends first, and returns the number of bytes read.
  virtual std::size_t read_some(std::span<std::byte> buffer) = 0;
  virtual std::string name() const = 0;

  // These throw "NAME is cut short" if the stream ends first.
  void read_exactly(std::span<std::byte> buffer);
  template <class Number>
  requires std::is_arithmetic_v<Number> Number read() {
    Number number{};
    read_exactly(std::as_writable_bytes(std::span(&number, 1)));
    return number;
  }
  // A 32-bit length, refused if over `limit`, then that many bytes.
  std::string read_string(std::size_t limit);

  // The eight bytes and the 32-bit version that begin a file of ours. `kind` is like "corpus", and
  // `ending` like ".d7c".
  void require_header(std::string_view magic, std::uint32_t version, const char* kind,
                      const char* ending);

  // All that is left, refused if over `limit` bytes.
  std::string read_rest(std::size_t limit);
  // Throws if any byte is left.
  void require_end();
};

class ByteSink {
 public:
  virtual ~ByteSink() = default;

  virtual void write_bytes(Bytes bytes) = 0;

  void write_text(std::string_view text) { write_bytes(bytes_of(text)); }
  template <class Number>
  requires std::is_arithmetic_v<Number>
  void write(Number number) { write_bytes(std::as_bytes(std::span(&number, 1))); }
  // A 32-bit length, then the bytes.
  void write_string(std::string_view text);
};

// Copies all that is left of `source`, and returns the number of bytes.
std::uint64_t copy_stream(ByteSource& source, ByteSink& sink);

// Reads bytes that the caller keeps alive.
class MemorySource final : public ByteSource {
 public:
  MemorySource(Bytes bytes, std::string name) : rest_(bytes), name_(std::move(name)) {}

  std::size_t read_some(std::span<std::byte> buffer) override;
  std::string name() const override { return name_; }
  Bytes rest() const { return rest_; }

 private:
  Bytes rest_;
  std::string name_;
};

class StringSink final : public ByteSink {
 public:
  void write_bytes(Bytes bytes) override { contents += text_of(bytes); }

  std::string contents;
};

}  // namespace drop7
