// opening.json: the record that a screen's block was opened, after what checks and by which
// players, and whether it is fresh. A resume and the run's end may each add to the reasons that it
// is not.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "play/conduct.h"
#include "screen/records/attempts.h"

namespace drop7 {

constexpr int kOpeningVersion = 2;  // 1 has no conduct and no attempts

// Begins a reason that is a gap in what is known, and not a known reader.
constexpr std::string_view kNotShown = "not shown to be fresh: ";

inline std::string no_ledger_reason() {
  return std::string(kNotShown) + "no lasting ledger could say who has read the seeds";
}

struct Opening {
  std::string plan_sha256;
  std::string time;
  std::string lease;                     // its owner in the ledger
  std::vector<std::string> read_before;  // a line for each reason that the block is not fresh
  std::vector<std::string> gates;        // a line for each that passed
  Conduct conduct{};
  std::vector<Attempt> attempts{};  // as the register had them when the run finished
  int version = kOpeningVersion;    // as it was read; the run's result has the same

  bool fresh() const { return read_before.empty(); }
  // Passes over those that it has.
  void add_reasons(const std::vector<std::string>& reasons);
};

// Of the newest version.
std::string opening_json(const Opening& opening);
// Throws UserError.
Opening parse_opening(std::string_view json);

}  // namespace drop7
