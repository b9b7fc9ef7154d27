// parse_seed and parse_seed_range for what a person types. The published project reads every seed
// as hexadecimal, so eight bare digits get a note.
#pragma once

#include <string>

#include "drop7/seeds.h"

namespace drop7 {

std::uint32_t typed_seed(const std::string& text);
SeedRange typed_seed_range(const std::string& text);

}  // namespace drop7
