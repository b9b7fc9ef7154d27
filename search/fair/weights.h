#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "drop7/seeds.h"

namespace drop7 {

// The fair leaf's terms, in the order that they are added.
enum FairTerm : std::uint8_t {
  kOpenColumns,
  kHeightLoad,
  kSolidCells,
  kCrackedCells,
  kNumberedCells,
  kHighLowNumbers,
  kDirectPotential,
  kLatentChainPotential,
  kCrackedExposure,
  kSolidExposure,
  kAdjacentOnes,
  kTripleTwos,
  kDeadLowNumbers,
  kCoveredHeightRisk,
  kLowNumberHeightRisk,
  kDangerHeightSquared,
  kRoughness,
  kRisePressure,
  kNextDiscVerticalOptions,
  kBias,  // a constant
  kFairTerms
};

using FairWeights = std::array<double, kFairTerms>;

// Keeps every value finite.
constexpr double kLargestFairWeight = 1e12;

FairWeights published_fair_weights();

// Reads the clean text of a weights file: `name value` lines and # comments. Terms that it leaves
// out keep their published weights. Throws UserError, naming `file` and the line.
FairWeights parse_fair_weights(std::string_view text, std::string_view file);

// The ranges on the comment lines that `drop7 tune` writes, in a weights or an experiment file.
std::vector<SeedRange> tuned_seeds_in(std::string_view text);

// Sets the weights that `parameters` names, and ignores its other keys.
void set_fair_weights(FairWeights& weights, const std::map<std::string, double>& parameters);

// By the terms' names, like open_columns. A bias of 0 is left out, as records made without one have
// it.
std::map<std::string, double> as_parameters(const FairWeights& weights);

}  // namespace drop7
