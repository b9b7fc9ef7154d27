#pragma once

#include <string>

#include "screen/records/result.h"
#include "screen/records/run_files.h"
#include "study/run.h"
#include "tests/support/temp_folder.h"

namespace drop7::testing {

// The first arm is much the stronger.
inline const std::string kTwoArms = R"(
resamples = 200
[[arm]]
name = "good"
policy = "fair-d1s7"
[[arm]]
name = "bad"
policy = "fair-d1s1"
parameters = { direct_potential = -1600 }
[[contrast]]
candidate = "good"
reference = "bad"
)";

inline std::string on_seeds(const SeedRange& seeds) {
  return "seeds = \"" + to_text(seeds) + "\"\n";
}

// A folder with a ledger of its own, in which to run screens.
class Lab : public TempFolder {
 public:
  std::filesystem::path ledger() const { return *this / "ledger"; }

  std::string start(const std::string& experiment, const std::string& out,
                    const std::optional<Shard>& shard = {}, int threads = 2) const {
    return run_screen(
               {{threads}, write("experiment.toml", experiment), *this / out, ledger(), shard})
        .text;
  }
  Run screen(const std::string& experiment, const std::string& out, int threads = 2) const {
    start(experiment, out, {}, threads);
    return parse_run(read_run_files(*this / out));
  }
};

}  // namespace drop7::testing
