#include "analysis/rollout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "analysis/deep_value.h"
#include "base/files/sha256.h"
#include "base/runs/run_folder.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "play/behaviour.h"
#include "play/forfeit.h"
#include "play/journal.h"
#include "search/named/recorded.h"
#include "search/record.h"

namespace drop7 {
namespace {

constexpr const char* kRolloutFormat = "drop7-rollout";
constexpr int kRolloutVersion = 2;  // 1 has early records of its players
constexpr const char* kRolloutFile = "rollout.json";
constexpr const char* kTrialsFile = "trials.journal";

// Errors from fewer trials are too rough to act on.
constexpr std::uint32_t kLeastToJudge = 56;

// Columns are dropped, and precision is judged, only after whole rounds.
std::uint32_t next_round(std::uint32_t trials) {
  return trials + std::max(kLeastToJudge, trials / 4 / TrialGame::kBlock * TrialGame::kBlock);
}

ColumnSet still_running(const RolloutFigures& figures, ColumnSet running) {
  // Wide, because the columns are looked at after every round.
  constexpr double kClearErrors = 4;
  for (const ColumnFigures& each : figures.columns) {
    if (each.behind.mean > kClearErrors * each.behind.standard_error.value_or(INFINITY))
      running &= ~(1 << each.column);
  }
  return running;
}

bool is_precise(const RolloutFigures& figures, ColumnSet running, double precision) {
  return std::ranges::all_of(figures.columns, [&](const ColumnFigures& each) {
    const MeanAndError& figure = figures.columns.size() == 1 ? each.value : each.behind;
    return !contains(running, each.column) || figure.standard_error.value_or(INFINITY) <= precision;
  });
}

GamePlayer trial_player(const Policy& policy, const LoadedLeaf& judge,
                        const RolloutSettings& settings) {
  const auto play = [&](const Job& job, GameSettings game) {
    Position last;
    game.on_move = [&](const PlayedMove& move) { last = move.after; };
    auto trial = play_trial(policy, TrialGame(settings.position, settings.seed, job.seed),
                            static_cast<int>(job.arm), game);
    if (trial && trial->censored && settings.horizon)
      trial->score += std::llround(judge.leaf->value_of(last));
    return trial;
  };
  return {{.move_cap = settings.horizon.value_or(kDefaultMoveCap),
           .judge = judge.leaf.get(),
           .judge_depth = settings.judge_depth},
          play};
}

// All that decides a trial. Columns and limits may change from one piece of a rollout to the next.
Node identity_of(const PolicyInfo& policy, const PolicyInfo& judge,
                 const RolloutSettings& settings) {
  return Node::table({{"position", to_text(settings.position)},
                      {"rules", std::string(kRulesName)},
                      {"policy", policy_node(policy)},
                      {"judge", policy_node(judge)},
                      {"judge_depth", settings.judge_depth},
                      {"horizon", settings.horizon},
                      {"rollout_seed", settings.seed}});
}

Node record_of(const Policy& policy, const LoadedLeaf& judge, const RolloutSettings& settings,
               bool with_behaviour) {
  return Node::table({{"format", kRolloutFormat},
                      {"version", kRolloutVersion},
                      {"setup", identity_of(policy.info(), judge.info, settings)},
                      {"behaviour", with_behaviour ? join(behaviour_of(policy), " ") : ""}});
}

struct Recorded {
  Recorded(const std::string& holder, const std::string& json) {
    reading(holder, [&] {
      root = parse_json(json);
      root.require_format(kRolloutFormat, kRolloutVersion);
      policy = read_policy_node(root.at("setup").at("policy"));
      judge = read_policy_node(root.at("setup").at("judge"));
    });
  }

  Node root;
  PolicyInfo policy;
  PolicyInfo judge;
};

void require_same_rollout(const std::string& holder, const std::string& json, const Policy& policy,
                          const LoadedLeaf& judge, const RolloutSettings& settings) {
  const Recorded record(holder, json);
  require_same_run(holder, with_todays_records(record.root.at("setup")),
                   identity_of(worded_as(record.policy, policy.info()),
                               worded_as(record.judge, judge.info), settings));
  if (!still_behaves(policy, split(record.root.at("behaviour").text())))
    throw UserError(holder +
                    " has another player: the policy's behaviour on fixed positions has changed");
}

struct Store {
  Store(const std::string& record, const Policy& policy, const LoadedLeaf& judge,
        const RolloutSettings& settings)
      : file(settings.folder / kRolloutFile),
        folder(settings.folder, "rollout", {kRolloutFile, kTrialsFile}, fs::exists(file)),
        journal(folder / kTrialsFile, begun(record, policy, judge, settings), {}) {}

  // Returns the SHA-256 of the folder's record.
  std::string begun(const std::string& record, const Policy& policy, const LoadedLeaf& judge,
                    const RolloutSettings& settings) const {
    const fs::path trials = folder / kTrialsFile;
    if (fs::exists(trials) && !read_journal(trials).entries.empty()) {
      require_same_rollout(file.string(), read_file(file), policy, judge, settings);
    } else {
      fs::remove(trials);
      write_file(file, record);
    }
    return sha256_of_file(file);
  }

  // A name such as `best` may have stood for another search.
  std::string label(const Policy& policy) const {
    const PolicyInfo recorded = Recorded(file.string(), read_file(file)).policy;
    return recorded.plays == without_effort(recorded.name) ? recorded.name : policy.info().name;
  }

  fs::path file;
  RunFolder folder;
  Journal journal;
};

// Every trial that has been played, in any order. Thread-safe.
class TrialTable {
 public:
  TrialTable(Store* store, std::string player, const RolloutSettings& settings)
      : store_(store), player_(std::move(player)), seconds_(settings.seconds) {
    if (store == nullptr) return;
    for (const auto& [column, trial] : store->journal.earlier())
      waiting_.at(column).emplace(trial.seed, trial);
  }

  bool has(int column, std::uint32_t number) const {
    return number < taken_[column] || waiting_[column].contains(number);
  }

  void add(std::size_t column, const GameRecord& trial) {
    require_no_forfeits(player_, {&trial, 1});
    if (store_ != nullptr) store_->journal.append({column, trial});
    const std::lock_guard lock(mutex_);
    waiting_[column].emplace(trial.seed, trial);
  }

  // Adds the trials below `target` that all of the columns have, and returns how many they then
  // hold.
  std::uint32_t take_into(Trials& trials, ColumnSet columns, std::uint32_t target) {
    const std::uint32_t common = common_trials(columns, target);
    for (int column = 0; column < kColumns; ++column) {
      while (contains(columns, column) && taken_[column] < common)
        trials[column].push_back(waiting_[column].extract(taken_[column]++).mapped());
    }
    return common;
  }

  // Never before every column has the two trials that an error needs.
  bool is_out_of_time() const {
    if (!seconds_ ||
        (store_ != nullptr ? store_->folder.seconds() : stopwatch_.seconds()) < *seconds_)
      return false;
    const std::lock_guard lock(mutex_);
    return common_trials(running, 2) == 2;
  }

  ColumnSet running = 0;

 private:
  std::uint32_t common_trials(ColumnSet columns, std::uint32_t most) const {
    for (int column = 0; column < kColumns; ++column) {
      std::uint32_t count = taken_[column];
      while (count < most && has(column, count)) ++count;
      if (contains(columns, column)) most = std::min(most, count);
    }
    return most;
  }

  Store* store_;
  std::string player_;
  std::optional<double> seconds_;
  Stopwatch stopwatch_;
  mutable std::mutex mutex_;
  std::array<std::map<std::uint32_t, GameRecord>, kColumns> waiting_;
  std::array<std::uint32_t, kColumns> taken_{};
};

GamePlayer with_deadline(GamePlayer player, const TrialTable& table) {
  player.settings.should_stop = [&table] { return table.is_out_of_time(); };
  return player;
}

class RoundQueue final : public GameQueue {
 public:
  RoundQueue(TrialTable& table, ColumnSet running, std::uint32_t target) : table_(table) {
    table.running = running;
    for (std::uint32_t number = 0; number < target; ++number) {
      for (int column = 0; column < kColumns; ++column) {
        if (contains(running, column) && !table.has(column, number))
          jobs_.push_back({static_cast<std::size_t>(column), number});
      }
    }
    meter_.emplace(fmt::format("Rolling out to {} trials", with_commas(target)), jobs_.size(),
                   "games");
  }

  std::optional<Job> take() override {
    const std::size_t index = taken_++;
    return index < jobs_.size() ? std::optional(jobs_[index]) : std::nullopt;
  }

  void finish(std::size_t column, const GameRecord& trial) override {
    table_.add(column, trial);
    if (meter_) meter_->advance();
  }

 private:
  TrialTable& table_;
  std::vector<Job> jobs_;
  std::atomic<std::size_t> taken_ = 0;
  std::optional<ProgressMeter> meter_;
};

}  // namespace

void recall_players(const fs::path& folder, PolicySpec& policy, PolicySpec& judge) {
  const fs::path file = folder / kRolloutFile;
  if (folder.empty() || !fs::exists(file)) return;
  const Recorded record(file.string(), read_file(file));
  policy = as_recorded(policy, record.policy);
  judge = as_recorded(judge, record.judge);
}

std::optional<Rollout> roll_out(const Policy& policy, const LoadedLeaf& judge,
                                const RolloutSettings& settings, const Cluster& cluster) {
  if (!cluster.is_leader()) {
    const auto prepare = [&](const std::string& order) {
      require_same_rollout("rank 0", order, policy, judge, settings);
      return trial_player(policy, judge, settings);
    };
    cluster.follow(prepare, settings.threads);
    return std::nullopt;
  }
  if (settings.horizon) require_deep_judge(judge);
  ColumnSet running = settings.position.is_finished()
                          ? 0
                          : settings.columns & open_columns(settings.position.board);
  if (running == 0) throw UserError("none of those columns can be played");

  const bool is_kept = !settings.folder.empty();
  const std::string order =
      to_json(record_of(policy, judge, settings, is_kept || cluster.size() > 1));
  const std::unique_ptr<Store> store =
      is_kept ? std::make_unique<Store>(order, policy, judge, settings) : nullptr;
  const std::string player = store ? store->label(policy) : policy.info().name;
  TrialTable table(store.get(), player, settings);
  Trials trials;
  for (std::uint32_t target = 0;;) {
    target = std::min(next_round(target), settings.most_trials);
    RoundQueue queue(table, running, target);
    cluster.lead(order, queue, with_deadline(trial_player(policy, judge, settings), table),
                 settings.threads);
    if (store) {
      store->journal.sync();
      store->folder.save();
    }
    if (stop_requested())
      throw Interrupted(is_kept ? "interrupted; the same command goes on"
                                : "interrupted; with --out a rollout can resume");
    const std::uint32_t done = table.take_into(trials, running, target);
    Rollout rollout{
        figures_of(trials, settings.horizon ? 1 : policy.info().usual_beta, !settings.horizon),
        {},
        player};
    const ColumnSet before = running;
    if (settings.drops_columns && done >= kLeastToJudge)
      running = still_running(rollout.figures, running);

    if (done < target) rollout.ending = "the time is up";
    if (done == settings.most_trials) rollout.ending = "the trials are played";
    if (done >= kLeastToJudge && settings.precision &&
        is_precise(rollout.figures, running, *settings.precision))
      rollout.ending = "the precision is reached";
    if (running != before && std::has_single_bit(running))
      rollout.ending = "one column is clearly best";
    if (!rollout.ending.empty()) return rollout;
  }
}

}  // namespace drop7
