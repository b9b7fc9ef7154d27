#include <doctest/doctest.h>
#include <fmt/format.h>

#include <map>
#include <random>
#include <set>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "play/block.h"
#include "play/ledger/ledger.h"
#include "study/run.h"
#include "tests/support/editable_policy.h"
#include "tests/support/screen_fixture.h"

namespace drop7::history_test {
namespace {

namespace fs = std::filesystem;

// What a ledger has been told, kept apart from the code under test.
struct Knowledge {
  std::map<std::string, SeedRange> fresh_results;  // by their games' hash
  std::set<std::uint32_t> played_by_hand;
};

// Random things that people do to three folders and two ledgers.
class History {
 public:
  explicit History(unsigned seed) : random_(seed) {}

  void step() {
    const std::string folder = any_folder();
    const std::size_t action = below(20);
    told_ += fmt::format(" {}:{}", action, folder);
    try {
      if (action < 4) screen(folder, {}, 0);
      if (action == 4 || action == 5) screen(folder, {}, 2);
      if (action == 6) screen(folder, Shard{static_cast<std::uint32_t>(1 + below(2)), 2}, below(3));
      if (action == 7 || action == 8) play_array(folder);
      if (action == 9 || action == 10) merge(folder);
    } catch (const UserError&) {
      ++refusals;
    }
    if (action == 11) copy(folder, any_folder());
    if (action == 12 || action == 13) remove(folder);
    if (action == 14)
      fs::remove_all(lab_ / folder /
                     std::array{kJournalFile, kResultFile, "shard-1-of-2"}[below(3)]);
    if (action == 15) policy_.build = 1 - policy_.build;
    if (action == 16) ledger_ = 1 - ledger_;
    if (action == 17) back_up_or_restore();
    if (action == 18) play_by_hand();
    if (action == 19) experiment_ = below(kBlocks.size());
  }

  int fresh_results = 0;
  int used_results = 0;
  int refusals = 0;

 private:
  static constexpr std::array kBlocks = {"seeds = '0x01590000:4'", "seeds = '0x01590002:4'",
                                         "games = 4"};

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string any_folder() { return std::string(1, static_cast<char>('a' + below(3))); }
  fs::path ledger() const { return lab_ / ("ledger" + std::to_string(ledger_)); }

  void screen(const std::string& folder, const std::optional<Shard>& shard, std::size_t stop_at) {
    const ScreenJob settings{{1},
                             lab_.write("e.toml", kBlocks.at(experiment_) + testing::kEditableArm),
                             lab_ / folder,
                             ledger(),
                             shard};
    const bool was_finished = holds_finished_screen(lab_ / folder);
    const bool was_open = fs::exists(settings.folder() / kOpeningFile);
    policy_.stop_at_game(static_cast<int>(stop_at), [&] { run_screen(settings); });
    if (!was_open && fs::exists(settings.folder() / kOpeningFile)) check_opening(settings.folder());
    if (!was_finished) check_result(folder);
  }

  void play_array(const std::string& folder) {
    for (const Shard shard : {Shard{1, 2}, Shard{2, 2}}) screen(folder, shard, 0);
  }

  void merge(const std::string& folder) {
    const bool was_finished = holds_finished_screen(lab_ / folder);
    merge_shards({lab_ / folder}, lab_ / folder, ledger(), 1);
    if (!was_finished) check_result(folder);
  }

  void remove(const std::string& folder) { fs::remove_all(lab_ / folder); }

  void copy(const std::string& from, const std::string& to) {
    if (from == to || !fs::exists(lab_ / from)) return;
    remove(to);
    fs::copy(lab_ / from, lab_ / to, fs::copy_options::recursive);
  }

  void back_up_or_restore() {
    auto& backup = backups_.at(ledger_);
    if (backup) {
      write_file(ledger(), backup->first);
      known_.at(ledger_) = backup->second;
      backup.reset();
    } else if (fs::exists(ledger())) {
      backup = {read_file(ledger()), known_.at(ledger_)};
    }
  }

  void play_by_hand() {
    const auto seed = static_cast<std::uint32_t>(0x01590000 + below(8));
    record_read(ledger(), {seed, 1}, "play", "");
    known_.at(ledger_).played_by_hand.insert(seed);
  }

  // A whole run that opens is not fresh if the ledger knows of a reader.
  void check_opening(const fs::path& folder) const {
    if (folder.filename().string().starts_with(kShardFolderPrefix) ||
        !read_opened_screen(folder).opening.fresh())
      return;
    const SeedRange seeds = parse_plan(read_file(folder / kPlanFile)).seeds;
    for (const std::uint32_t seed : known_.at(ledger_).played_by_hand)
      CHECK_MESSAGE(!seeds.overlaps({seed, 1}), told_);
  }

  void check_result(const std::string& folder) {
    if (!holds_finished_screen(lab_ / folder)) return;
    const RunFiles files = read_run_files(lab_ / folder);
    const Run run = parse_run(files);
    const auto is_by_build = [&](int build) {
      return scores_of(run.arms[0].games) ==
             scores_of(play_block(policy_.of_build(build), run.plan.seeds));
    };
    CHECK_MESSAGE((is_by_build(0) || is_by_build(1)), told_);

    ++(run.opening.fresh() ? fresh_results : used_results);
    if (!run.opening.fresh()) return;
    auto& results = known_.at(ledger_).fresh_results;
    const std::string games = sha256_of(bytes_of(files.games));
    for (const auto& [other, seeds] : results)
      CHECK_MESSAGE((other == games || !seeds.overlaps(run.plan.seeds)), told_);
    results.emplace(games, run.plan.seeds);
  }

  std::mt19937 random_;
  testing::Lab lab_;
  testing::EditablePolicy policy_;
  std::size_t experiment_ = 0;
  std::size_t ledger_ = 0;
  std::array<Knowledge, 2> known_;
  std::array<std::optional<std::pair<std::string, Knowledge>>, 2> backups_;
  std::string told_;
};

TEST_CASE("no history gives two fresh results on a seed under one ledger, or an arm two players") {
  int fresh = 0;
  int used = 0;
  int refusals = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    History history(seed);
    for (int step = 0; step < 30; ++step) history.step();
    fresh += history.fresh_results;
    used += history.used_results;
    refusals += history.refusals;
  }
  // Calling nothing fresh, or refusing everything, would pass otherwise.
  CHECK(fresh > 50);
  CHECK(used > 50);
  CHECK(refusals > 50);
}

}  // namespace
}  // namespace drop7::history_test
