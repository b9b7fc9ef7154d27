// An *input* is a named kind of feature that a value network may read beside the basic ones. To add
// one, write its reader in inputs-inl.h, and its plain reference in checks/plain/inputs.cpp. Once a
// network has been trained with it, its meaning must never change: give a variant another name.
#pragma once

#include <string>
#include <vector>

#include "nnue/network.h"
#include "nnue/value/features.h"

namespace drop7 {

constexpr int kInputSlots = 64;
constexpr int kMostInputs = (kSlots - kBasicSlots) / kInputSlots;

// Where an input puts its features, which it numbers from 0. A board's mirror image must get the
// same features, in the mirrored places.
class InputSlots {
 public:
  InputSlots(Feature* slots, int first_feature) : slots_(slots), first_(first_feature) {}

  // `cell` is 8 × column + level.
  void at_cell(int cell, int feature) { slots_[cell] = static_cast<Feature>(first_ + feature); }
  void at_column(int column, int feature) { at_cell(8 * column + kRows, feature); }
  // The whole board has eight places.
  void at_board(int place, int feature) { at_cell(kCellSlots + place, feature); }

 private:
  Feature* slots_;
  int first_;
};

// One of a network's inputs.
struct PlacedInput {
  int index;  // in known_inputs()
  int first_feature;
};

const std::vector<FeatureGroup>& known_inputs();
std::vector<std::string> input_names();

// The basic features, and then those inputs. Throws UserError for an unknown name, one that is
// repeated, or too many.
std::vector<FeatureGroup> groups_with(const std::vector<std::string>& inputs);
std::vector<PlacedInput> placed_inputs(const std::vector<FeatureGroup>& groups);

}  // namespace drop7
