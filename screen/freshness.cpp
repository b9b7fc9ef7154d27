
#include <fmt/format.h>

#include "base/text/text.h"
#include "play/ledger/ledger.h"
#include "screen/checks.h"
#include "screen/records/opening.h"
#include "search/registry.h"

namespace drop7 {

namespace {

// These chose the searches' settings, the trainer's, and the built-in networks among their rivals.
const std::vector<SeedRange> kSeedsThatTunedBest = {{0x21000000, 0x01000000},
                                                    {0x4b000000, 0x02000000}};

}  // namespace

std::vector<std::string> readers_outside_ledger(const Plan& plan, const Experiment& experiment,
                                                bool reserved) {
  std::vector<std::string> readers;
  if (touches_published_seeds(plan.seeds))
    readers.emplace_back("the published project used these seeds");
  const auto add_model = [&](const std::string& subject, const PolicyInfo& model) {
    for (const SeedRange& read : model.seeds_read) {
      if (!read.overlaps(plan.seeds)) continue;
      readers.push_back(
          fmt::format("{} was trained, tuned or selected on {}", subject, to_text(read)));
    }
  };
  for (const ArmPlan& arm : plan.arms) add_model("the model of " + in_quotes(arm.name), arm.policy);
  if (plan.judge) add_model("the judge", *plan.judge);
  add_model("the experiment", {.name = "", .seeds_read = experiment.tuned_on});
  add_model("the search of `best`", {.name = "", .seeds_read = kSeedsThatTunedBest});
  for (std::size_t i = 0; i < plan.arms.size() && !reserved; ++i) {
    const ArmSpec& arm = experiment.arms[i];
    const std::string leaf = policy_kind(arm.policy.policy).leaf;
    if ((leaf != "ntuple" && leaf != "survival") || !plan.arms[i].policy.seeds_read.empty() ||
        arm.seeds_read || plan.arms[i].policy.model_sha256.empty())
      continue;
    readers.push_back(
        fmt::format("{}the {} of {} do not record their seeds; state them as the arm's seeds_read",
                    kNotShown, leaf == "ntuple" ? "tables" : "weights", in_quotes(arm.name)));
  }
  // Its seeds lie below those that are handed out, so most screens need not load it.
  if (readers.empty() && plan.seeds.start < kFirstAllocatedSeed) {
    add_model("the built-in network", load_leaf({"value"}).info);
  }
  return readers;
}

}  // namespace drop7
