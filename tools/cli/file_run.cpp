#include "tools/cli/file_run.h"

#include <fmt/format.h>

#include "analysis/deep_value.h"
#include "base/text/identity.h"
#include "search/named/recorded.h"
#include "search/record.h"
#include "tools/cli/signals.h"

namespace drop7 {
namespace {

const std::vector<std::string> kJournals = {"games.journal", "figures.journal"};

bool has_lines(const fs::path& journal) {
  constexpr std::uintmax_t kHeaderBytes =
      48;  // more than a header, and less than a header and a line
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(journal, missing);
  return !missing && size > kHeaderBytes;
}

}  // namespace

FileRun::FileRun(const fs::path& file, const char* kind, bool overwrite) : overwrite_(overwrite) {
  if (file.empty()) return;
  lock_.reset(new OutputLock(lock_new_file(file, overwrite)));
  folder_.emplace(file.string() + ".unfinished", kind, kJournals, false);
  catch_interrupts();
}

const Node* FileRun::setup_of(const char* part) const {
  return folder_ ? folder_->setup_of(part) : nullptr;
}

fs::path FileRun::begin(const char* part, const Node& setup) {
  if (!folder_) return {};
  fs::path journal = *folder_ / (part + std::string(".journal"));
  if (const Node* was = setup_of(part); overwrite_ && was != nullptr && what_changed(*was, setup))
    fs::remove(journal);
  folder_->hold_to(part, setup, has_lines(journal));
  return journal;
}

SeedRange FileRun::seeds(const BlockOptions& block, const fs::path& ledger, const char* role) {
  if (const Node* was = setup_of("fresh"); was != nullptr && block.games) {
    const SeedRange fresh = was->parsed(parse_seed_range);
    if (*block.games <= fresh.count) return {fresh.start, *block.games};
    if (!overwrite_ && has_lines(*folder_ / kJournals[0]))
      throw UserError(
          fmt::format("the unfinished run has a block of only {} fresh seeds: finish it, or choose "
                      "another --out",
                      fresh.count));
  }
  const SeedRange seeds = block.choose(ledger, role);
  if (folder_ && block.games) folder_->hold_to("fresh", to_text(seeds), false);
  return seeds;
}

MixedGames FileRun::games(CorpusPlan plan) {
  if (const Node* was = setup_of("games")) {
    const std::vector<Node>& players = was->at("players").items();
    for (std::size_t i = 0; i < std::min(players.size(), plan.players.size()); ++i) {
      CorpusPlayer& player = plan.players[i];
      player.policy = as_recorded(player.policy,
                                  player.record.emplace(read_policy_node(players[i].at("policy"))));
    }
  }
  MixedGames games(std::move(plan));
  games.keep_in(begin("games", games.identity()));
  return games;
}

Labeller FileRun::labeller(LabelPlan plan) const {
  if (const Node* was = setup_of("games"))
    plan.policy =
        as_recorded(plan.policy, plan.record.emplace(read_policy_node(was->at("labeller"))));
  return Labeller(std::move(plan));
}

LoadedLeaf FileRun::judge(const PolicySpec& typed) const {
  const Node* was = setup_of("figures");
  const auto record =
      was != nullptr ? std::optional(read_policy_node(was->at("judge"))) : std::nullopt;
  LoadedLeaf judge = load_judge(record ? as_recorded(typed, *record) : typed, 1);
  if (record) judge.info = worded_as(*record, judge.info);
  require_deep_judge(judge);
  return judge;
}

Memo& FileRun::figures(const LoadedLeaf& judge, Node setup) {
  setup.add("judge", policy_node(judge.info));
  return memo_.emplace(begin("figures", setup));
}

FileRun::~FileRun() {
  if (!folder_) return;
  memo_.reset();
  const fs::path folder = *folder_ / "";
  std::error_code ignored;
  for (const std::string& journal : kJournals) {
    if (is_finished_ || !has_lines(folder / journal)) fs::remove(folder / journal, ignored);
  }
  folder_.reset();
  fs::remove(folder, ignored);  // only if it is empty
}

}  // namespace drop7
