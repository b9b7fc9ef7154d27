// opening.json: the record that a screen's block was opened, after what checks and by which
// players, and whether it is fresh. A resume and the run's end may each add to the reasons that it
// is not.
#pragma once

#include "play/behaviour.h"

namespace drop7 {

// Another screen of a contrast's arms. A test that is tried often enough passes by chance, so a
// verdict is shown with them.
struct Attempt {
  std::string contrast;               // the name of ours that it bears on
  std::optional<std::int64_t> run{};  // in the register, if it finished
  SeedRange seeds{};
  std::string outcome{};  // a verdict, "adopted", "unfinished" or "in other contrasts"
};
void describe(Keys& keys, Attempt& attempt);

std::vector<Attempt> attempts_at(const std::string& contrast, std::vector<Attempt> all);
// Like "3 attempts at the same arms (2 inconclusive, 1 unfinished; in the register: 4, 7)".
std::string attempts_text(const std::vector<Attempt>& attempts);

// Begins a reason that is a gap in what is known, and not a known reader.
inline const std::string kNotShown = "not shown to be fresh: ";

struct Opening {
  std::string plan_sha256;
  std::string time;
  std::string lease;                     // its owner in the ledger
  std::vector<std::string> read_before;  // a line for each reason that the block is not fresh
  std::vector<std::string> gates;        // a line for each that passed
  Conduct conduct{};
  std::vector<Attempt> attempts{};  // as the register had them when the run finished

  bool fresh() const { return read_before.empty(); }
  // Passes over those that it has.
  void add_reasons(const std::vector<std::string>& reasons);
};
void describe(Keys& keys, Opening& opening);

}  // namespace drop7
