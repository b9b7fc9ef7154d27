// The frame of drop7-bench's two network files, D7NET and D7LEAF (see docs/formats.md).
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/files/stream.h"

namespace drop7 {

struct Tensor {
  std::string name;
  std::vector<std::uint32_t> shape;
  std::vector<float> values;  // in PyTorch's order
};

struct TensorFile {
  enum Kind : std::uint8_t { kConvolutional, kSmall };

  Kind kind = kSmall;
  std::vector<std::uint32_t>
      header{};  // between the version and the count of tensors; a float as its bits
  std::vector<Tensor> tensors{};

  // Throws UserError unless there is one of that name and shape.
  const std::vector<float>& values(const std::string& name,
                                   const std::vector<std::uint32_t>& shape) const;
};

std::string_view to_text(TensorFile::Kind kind);
bool begins_like_tensor_file(std::string_view bytes);

// Throws UserError, naming `name`, unless the checksum holds and every value is finite.
TensorFile parse_tensor_file(std::string_view bytes, const std::string& name);
std::string tensor_file_bytes(const TensorFile& file);

// What ends a file.
std::uint64_t fnv1a(std::string_view bytes);

}  // namespace drop7
