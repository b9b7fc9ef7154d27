#include "train/network/factor_gradient.h"

#include <algorithm>

#include "train/network/kernels.h"

namespace drop7 {

FactorGradient::FactorGradient(const NetworkWeights& weights)
    : width_(weights.layout().shape.width),
      rows_in_part_(weights.features() / kRowParts + 1),
      parts_(kRowParts),
      gradients_(std::size_t{kRowParts} * rows_in_part_ * width_) {}

void FactorGradient::forget(int part) {
  parts_[part].used = 0;
  parts_[part].places.fill(kNowhere);
}

float* FactorGradient::room_for(int feature) {
  Part& part = parts_[feature % kRowParts];
  const std::uint32_t place = feature % kRowParts * rows_in_part_ + part.used++;
  part.places[feature / kRowParts] = place;
  return &gradients_.span()[std::size_t{place} * width_];
}

bool FactorGradient::sum(std::span<const Feature> holders, float* gradient) const {
  thread_local std::vector<std::uint32_t> places;
  places.resize(std::max(places.size(), holders.size()));
  std::size_t count = 0;
  for (const Feature feature : holders) {
    places[count] = parts_[feature % kRowParts].places[feature / kRowParts];
    count += places[count] != kNowhere ? 1 : 0;
  }
  if (count != 0)
    sum_vectors(gradients_.span().data(), width_, std::span(places).first(count), gradient);
  return count != 0;
}

}  // namespace drop7
