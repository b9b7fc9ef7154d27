// The changes that a study makes to the tables of its file. Each keeps the lines of what was typed.
#pragma once

#include "base/text/document.h"

namespace drop7 {

// The table with that key set, or without the key if the value is null.
Node with_key(const Node& table, const std::string& key, Node value);

// The items of a list, or else the value itself. Throws UserError if there is none, or one twice.
std::vector<Node> listed_values(const Node& value);

// A table with one value in the place of each list.
struct Variant {
  Node table;
  Node values = Node::table();  // which those were
};

// Every combination of the lists that `varies` picks, here or in the table `parameters`. The list
// on the last line varies fastest. Throws UserError if there are more than a screen has arms.
std::vector<Variant> variants_of(const Node& table, const std::function<bool(const Node&)>& varies);

// Like "mixed blend=0.5".
std::string variant_name(const std::string& name, const Node& values);

// The table with the number under `key` divided by `shrink`, but not taken below `least`. What is
// no number stays, for its reader to refuse.
Node shrunk(const Node& table, const char* key, std::optional<double> shrink, double least);
constexpr double kLeastShrunkGames = 4;

}  // namespace drop7
