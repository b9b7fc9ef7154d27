// Other screens of a contrast's arms. A test that is tried often enough passes by chance, so a
// verdict is shown with them.
#pragma once

#include <string>
#include <vector>

#include "base/text/document.h"
#include "drop7/seeds.h"

namespace drop7 {

struct Attempt {
  std::string contrast;  // the name of ours that it bears on
  std::int64_t run = 0;  // in the register; 0 if it never finished
  SeedRange seeds;
  std::string outcome;  // a verdict, "adopted", "unfinished" or "in other contrasts"
};

std::vector<Attempt> attempts_at(const std::string& contrast, const std::vector<Attempt>& all);

Node attempts_node(const std::vector<Attempt>& attempts);
std::vector<Attempt> read_attempts(const Node& list);

// Like "3 attempts at the same arms (2 inconclusive, 1 unfinished; in the register: 4, 7)".
std::string attempts_text(const std::vector<Attempt>& attempts);

}  // namespace drop7
