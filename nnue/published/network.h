// drop7-bench's two survival networks. Their outputs are those of nnue/survival.
#pragma once

#include <memory>

#include "base/files/path.h"
#include "drop7/position.h"
#include "nnue/network.h"
#include "nnue/published/tensor_file.h"

namespace drop7 {

// Safe to call from many threads. Every processor gives the same bits.
class PublishedNetwork {
 public:
  virtual ~PublishedNetwork() = default;
  // With `lifetime_only`, the others may be left at 0.
  virtual Outputs outputs(const Position& position, bool lifetime_only = false) const = 0;
};

// Both throw UserError unless the header and the tensors are those of the kind.
std::unique_ptr<PublishedNetwork> make_convolutional_network(const TensorFile& file);
std::unique_ptr<PublishedNetwork> make_small_network(const TensorFile& file);

// A D7NET's header, by word.
enum ConvolutionalWord {
  kPlanesWord,
  kChannelsWord,
  kBlocksWord,
  kReducedWord,
  kHorizonsWord,
  kHeadWord,
  kSideWord,
  kGroupsWord,
  kEpsilonWord
};
constexpr int kInputPlanes = 18;

// A D7LEAF's header, and where each kind of its features begins.
enum SmallWord { kWidthWord = 2, kHiddenWord };
constexpr std::uint32_t kSmallFeatures = 8902;
inline std::vector<std::uint32_t> small_header(std::uint32_t width, std::uint32_t hidden) {
  return {kSmallFeatures, 135, width, hidden, 15, 12, 7};
}
enum SmallFeatures {
  kSmallCells = 0,
  kSmallDiscs = 490,
  kSmallCounters = 497,
  kSmallAcross = 502,
  kSmallDown = 4702
};

struct PublishedNetworkFile {
  TensorFile file;
  std::shared_ptr<const PublishedNetwork> network;
  std::string sha256;
};

bool is_published_network(const fs::path& path);
// Both throw UserError, naming the file.
PublishedNetworkFile parse_published_network(std::string_view bytes, const std::string& name);
PublishedNetworkFile read_published_network(const fs::path& path);

}  // namespace drop7
