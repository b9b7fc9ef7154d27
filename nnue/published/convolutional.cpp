// D7NET: the convolutional survival network.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "drop7/cells.h"
#include "drop7/error.h"
#include "nnue/published/layers.h"
#include "nnue/published/network.h"

namespace drop7 {
namespace {

constexpr std::uint32_t kMostGroups = 32;

class ConvolutionalNetwork final : public PublishedNetwork {
 public:
  explicit ConvolutionalNetwork(const TensorFile& file)
      : channels_(file.header[kChannelsWord]),
        reduced_(file.header[kReducedWord]),
        stem_norm_(norm_in(file, "stem.1", channels_)),
        reduction_(convolution_in(file, "pool.0", reduced_, 1)),
        reduction_norm_(norm_in(file, "pool.1", reduced_)) {
    take_stem(file.values("stem.0.weight", {channels_, kInputPlanes, 3, 3}));
    for (std::uint32_t block = 0; block < file.header[kBlocksWord]; ++block) {
      for (const char half : {'a', 'b'}) {
        tower_.push_back(
            {convolution_in(file, fmt::format("tower.{}.{}", block, half), channels_, 3),
             norm_in(file, fmt::format("tower.{}.n{}", block, half), channels_)});
      }
    }
    const std::uint32_t width = file.header[kHeadWord];
    for (const auto& [name, count] :
         {std::pair<std::string, std::uint32_t>{"hazard", 12}, {"lifetime", 1}, {"flow", 2}}) {
      heads_.push_back({{file.values(name + ".0.weight", {width, reduced_ * kCells}),
                         file.values(name + ".0.bias", {width})},
                        {file.values(name + ".2.weight", {count, width}),
                         file.values(name + ".2.bias", {count})}});
    }
  }

  Outputs outputs(const Position& position, bool lifetime_only) const override {
    thread_local std::array<Planes, 3> room;
    auto& [planes, inner, next] = room;
    run_stem(position, planes);
    for (std::size_t i = 0; i < tower_.size(); i += 2) {
      tower_[i].convolution.apply(planes, inner);
      tower_[i].norm.apply(inner);
      tower_[i + 1].convolution.apply(inner, next);
      tower_[i + 1].norm.apply(next, &planes);
      planes.swap(next);
    }
    reduction_.apply(planes, inner);
    reduction_norm_.apply(inner);
    next.resize(reduced_ * kCells);
    for (std::uint32_t i = 0; i < reduced_ * kCells; ++i)
      next[i] = inner[i % kCells * reduction_.outputs + i / kCells];

    Outputs outputs{};
    std::span<float> rest = outputs;
    for (const Head& head : heads_) {
      if (!lifetime_only || &head == &heads_[1]) {
        inner.resize(head.first.biases.size());
        head.first.apply(next, inner);
        head.last.apply(inner, rest);
      }
      rest = rest.subspan(head.last.biases.size());
    }
    return outputs;
  }

 private:
  struct Layer {
    Convolution convolution;
    GroupNorm norm;
  };
  struct Head {
    Dense first;
    Dense last;
  };
  enum Plane { kEmptyPlane = 9, kFirstDiscPlane, kCounterPlane = kFirstDiscPlane + kDiscs };

  Convolution convolution_in(const TensorFile& file, const std::string& name, std::uint32_t outputs,
                             std::uint32_t side) const {
    return {file.values(name + ".weight", {outputs, channels_, side, side}),
            static_cast<int>(outputs), static_cast<int>(channels_), static_cast<int>(side)};
  }

  static GroupNorm norm_in(const TensorFile& file, const std::string& name,
                           std::uint32_t channels) {
    return {file.values(name + ".weight", {channels}), file.values(name + ".bias", {channels}),
            static_cast<int>(std::min(channels, kMostGroups)),
            std::bit_cast<float>(file.header[kEpsilonWord])};
  }

  void take_stem(const std::vector<float>& weights) {
    stem_.resize(9 * kInputPlanes * padded(channels_));
    for (std::size_t i = 0; i < weights.size(); ++i)
      stem_[(i % 9 * kInputPlanes + i / 9 % kInputPlanes) * padded(channels_) +
            i / 9 / kInputPlanes] = weights[i];
  }

  // Only three of the input planes are not 0 in a cell, and two of those are the same in every
  // cell.
  void run_stem(const Position& position, Planes& planes) const {
    const std::size_t width = padded(channels_);
    std::array<std::uint8_t, kCells> cells{};
    write_cells(position.board, cells.data());
    planes.assign(kCells * width, 0.0F);
    thread_local std::vector<float> by_content;
    for (int tap = 0; tap < 9; ++tap) {
      const auto row_of = [&](int plane) { return &stem_[(tap * kInputPlanes + plane) * width]; };
      by_content.assign(row_of(0), row_of(kFirstDiscPlane));
      for (int plane = 0; plane < kFirstDiscPlane; ++plane) {
        const auto row = std::span(by_content).subspan(plane * width, width);
        add_row(row, row_of(kFirstDiscPlane + position.next_disc - 1));
        add_row(row, row_of(kCounterPlane), static_cast<float>(position.moves_until_rise - 1) / 4);
      }
      for (int cell = 0; cell < kCells; ++cell) {
        const int row = cell / kColumns + tap / 3 - 1;
        const int column = cell % kColumns + tap % 3 - 1;
        if (row < 0 || row >= kRows || column < 0 || column >= kColumns) continue;
        const int content = cells[row * kColumns + column];
        add_row(std::span(planes).subspan(cell * width, width),
                &by_content[(content == kEmpty ? kEmptyPlane : content - 1) * width]);
      }
    }
    stem_norm_.apply(planes);
  }

  std::uint32_t channels_;
  std::uint32_t reduced_;
  std::vector<float> stem_;  // [tap][plane][channel]
  GroupNorm stem_norm_;
  std::vector<Layer> tower_;
  Convolution reduction_;
  GroupNorm reduction_norm_;
  std::vector<Head> heads_;
};

}  // namespace

std::unique_ptr<PublishedNetwork> make_convolutional_network(const TensorFile& file) {
  constexpr std::uint32_t kWidest = 4096;
  const std::vector<std::uint32_t>& header = file.header;
  const auto require = [](bool holds, const std::string& fault) {
    if (!holds) throw UserError(fault);
  };
  require(header[kPlanesWord] == kInputPlanes && header[kHorizonsWord] == 12 &&
              header[kSideWord] == kRows,
          "its header must have 18 planes, 12 survival outputs and a board of side 7");
  for (const std::uint32_t channels : {header[kChannelsWord], header[kReducedWord]}) {
    require(
        channels >= 1 && channels <= kWidest && channels % std::min(channels, kMostGroups) == 0,
        fmt::format(
            "{} channels do not make groups: there must be 1 to 32, or a multiple of 32 up to {}",
            channels, kWidest));
  }
  require(header[kGroupsWord] == kMostGroups ||
              header[kGroupsWord] == std::min(kMostGroups, header[kChannelsWord]),
          "its header must have 32 groups");
  require(header[kHeadWord] >= 1, "its heads have no width");
  const auto epsilon = std::bit_cast<float>(header[kEpsilonWord]);
  require(epsilon >= 1e-12F && epsilon <= 1, "its epsilon must be from 1e-12 to 1");
  auto network = std::make_unique<ConvolutionalNetwork>(file);
  require(file.tensors.size() == 18 + 6 * header[kBlocksWord],
          "it has tensors that its header does not call for");
  return network;
}

}  // namespace drop7
