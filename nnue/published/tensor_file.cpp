#include "nnue/published/tensor_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kMagicBytes = 8;
constexpr std::array<std::size_t, 2> kHeaderWords = {9, 7};  // by kind

std::string magic_of(TensorFile::Kind kind) {
  std::string magic(to_text(kind));
  magic.resize(kMagicBytes);
  return magic;
}

Tensor read_tensor(MemorySource& in) {
  constexpr std::size_t kLongestName = 256;
  constexpr std::uint32_t kMostDimensions = 4;
  Tensor tensor{in.read_string(kLongestName), {}, {}};
  const auto require = [&](bool holds, const char* fault) {
    if (!holds)
      throw UserError(
          fmt::format("{}: the tensor {} {}", in.name(), in_quotes(tensor.name), fault));
  };
  const auto rank = in.read<std::uint32_t>();
  require(rank <= kMostDimensions, "has too many dimensions");
  std::uint64_t count = 1;
  while (tensor.shape.size() < rank) {
    count *= tensor.shape.emplace_back(in.read<std::uint32_t>());
    require(count <= in.rest().size() / sizeof(float), "is cut short");
  }
  tensor.values.resize(count);
  in.read_exactly(std::as_writable_bytes(std::span(tensor.values)));
  // Far past any trained weight, and low enough that no layer's sum can overflow.
  constexpr float kLargest = 1e6F;
  require(
      std::ranges::all_of(tensor.values, [](float value) { return std::abs(value) <= kLargest; }),
      "holds a value that is not finite, or is past a million");
  return tensor;
}

}  // namespace

std::string_view to_text(TensorFile::Kind kind) {
  return kind == TensorFile::kSmall ? "D7LEAF" : "D7NET";
}

bool begins_like_tensor_file(std::string_view bytes) {
  return bytes.starts_with(magic_of(TensorFile::kSmall)) ||
         bytes.starts_with(magic_of(TensorFile::kConvolutional));
}

std::uint64_t fnv1a(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

const std::vector<float>& TensorFile::values(const std::string& name,
                                             const std::vector<std::uint32_t>& shape) const {
  const auto found = std::ranges::find(tensors, name, &Tensor::name);
  if (found == tensors.end()) throw UserError("the tensor " + in_quotes(name) + " is missing");
  if (found->shape != shape)
    throw UserError(fmt::format("the tensor {} has the shape {}, not {}", in_quotes(name),
                                found->shape, shape));
  return found->values;
}

TensorFile parse_tensor_file(std::string_view bytes, const std::string& name) {
  if (!begins_like_tensor_file(bytes))
    throw UserError(name + " is neither a D7NET nor a D7LEAF file");
  TensorFile file{bytes.starts_with(magic_of(TensorFile::kSmall)) ? TensorFile::kSmall
                                                                  : TensorFile::kConvolutional};
  const std::string_view contents = bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
  if (contents.size() < kMagicBytes ||
      MemorySource(bytes_of(bytes.substr(contents.size())), name).read<std::uint64_t>() !=
          fnv1a(contents)) {
    throw UserError(name + " is damaged or cut short: its checksum does not match");
  }
  MemorySource in(bytes_of(contents.substr(kMagicBytes)), name);
  if (const auto version = in.read<std::uint32_t>(); version != kVersion) {
    throw UserError(fmt::format("{} has {} version {}, and this program reads up to {}", name,
                                to_text(file.kind), version, kVersion));
  }
  while (file.header.size() < kHeaderWords[file.kind])
    file.header.push_back(in.read<std::uint32_t>());
  for (auto left = in.read<std::uint32_t>(); left > 0; --left)
    file.tensors.push_back(read_tensor(in));
  in.require_end();
  return file;
}

std::string tensor_file_bytes(const TensorFile& file) {
  StringSink out;
  out.write_text(magic_of(file.kind));
  out.write(kVersion);
  out.write_bytes(std::as_bytes(std::span(file.header)));
  out.write(static_cast<std::uint32_t>(file.tensors.size()));
  for (const Tensor& tensor : file.tensors) {
    out.write_string(tensor.name);
    out.write(static_cast<std::uint32_t>(tensor.shape.size()));
    out.write_bytes(std::as_bytes(std::span(tensor.shape)));
    out.write_bytes(std::as_bytes(std::span(tensor.values)));
  }
  out.write(fnv1a(out.contents));
  return std::move(out.contents);
}

}  // namespace drop7
