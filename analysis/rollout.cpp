#include "analysis/rollout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "analysis/deep_value.h"
#include "play/game.h"
#include "play/journal.h"

namespace drop7 {
namespace {

constexpr double kUsualPrecision = 5000;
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

// A game's arm is the column, and its seed is the number of the trial.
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

// The trials of some columns, with the numbers from `first` up to `end`. Those that the journal has
// are not played again.
class TrialRound final : public GameQueue {
 public:
  TrialRound(ColumnSet columns, std::uint32_t first, std::uint32_t end, KeyedJournal& journal,
             std::string player)
      : columns_(std::popcount(columns)),
        first_(first),
        journal_(journal),
        player_(std::move(player)),
        played_(end - first) {
    for (std::uint32_t number = first; number < end; ++number) {
      for (int column = 0; column < kColumns; ++column) {
        if (!contains(columns, column)) continue;
        if (const auto kept = journal.find(game_key(column, number))) {
          played_[number - first].push_back(parse_arm_game(*kept));
        } else {
          missing_.push_back({static_cast<std::size_t>(column), number});
        }
      }
    }
    meter_.emplace(fmt::format("Rolling out to {} trials", with_commas(end)), missing_.size(),
                   "games");
  }

  std::optional<Job> take() override {
    const std::size_t index = taken_++;
    return index < missing_.size() ? std::optional(missing_[index]) : std::nullopt;
  }

  void finish(std::size_t column, const GameRecord& trial) override {
    require_no_forfeits(player_, {&trial, 1});
    journal_.add(game_key(column, trial.seed), arm_game_json({column, trial}));
    const std::lock_guard lock(mutex_);
    played_[trial.seed - first_].push_back({column, trial});
    if (meter_) meter_->advance();
  }

  // The first number that some column lacks.
  std::uint32_t done() const {
    const std::lock_guard lock(mutex_);
    const auto is_whole = [&](const auto& trial) { return std::ssize(trial) == columns_; };
    return first_ + (std::ranges::find_if_not(played_, is_whole) - played_.begin());
  }

  // Adds those below that number.
  void add_to(Trials& trials) const {
    for (const auto& trial : std::span(played_).first(done() - first_)) {
      for (const auto& [column, game] : trial) trials[column].push_back(game);
    }
  }

 private:
  const int columns_;
  const std::uint32_t first_;
  KeyedJournal& journal_;
  const std::string player_;
  std::vector<std::vector<ArmGame>> played_;
  std::vector<Job> missing_;
  std::atomic<std::size_t> taken_ = 0;
  mutable std::mutex mutex_;
  std::optional<ProgressMeter> meter_;
};

ColumnSet playable_columns(const LoadedLeaf& judge, const RolloutSettings& settings) {
  if (settings.horizon) require_deep_judge(judge);
  const ColumnSet columns = settings.columns & open_columns(settings.position.board);
  if (columns == 0 || settings.position.is_finished())
    throw UserError("none of those columns can be played");
  return columns;
}

Rollout play_rounds(const Policy& policy, const std::string& name, const LoadedLeaf& judge,
                    const RolloutSettings& settings, KeptRun& run) {
  ColumnSet running = playable_columns(judge, settings);
  Trials trials;
  for (std::uint32_t done = 0;;) {
    const std::uint32_t target = std::min(next_round(done), settings.most_trials);
    TrialRound round(running, done, target, run.journal("trials"), name);
    GamePlayer player = trial_player(policy, judge, settings);
    // Never before every column has the two trials that an error needs.
    player.settings.should_stop = [&] {
      return settings.seconds && run.seconds() >= *settings.seconds && round.done() >= 2;
    };
    run.sharing().lead(round, player, settings.threads);
    run.sync();
    if (stop_requested())
      throw Interrupted(run.file("").empty() ? "interrupted; with --out a rollout can resume"
                                             : interruption_text(true));
    round.add_to(trials);
    done = round.done();
    Rollout rollout{
        figures_of(trials, settings.horizon ? 1 : policy.info().usual_beta, !settings.horizon),
        {},
        name,
        settings.horizon};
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

struct RolloutPlayers {
  RolloutPlayers(const RolloutJob& job, KeptRun& run)
      : settings(job.settings),
        plays_on(run.player("policy", job.policy)),
        judge(run.judge(job.judge.spec, settings.judge_depth)) {
    settings.position = job.position.position();
    settings.threads = job.threads;
    settings.most_trials = job.trials.value_or(kMostTrials);
    settings.drops_columns = !job.trials;
    if (!job.trials && !settings.seconds && !settings.precision)
      settings.precision = kUsualPrecision;
    playable_columns(judge, settings);
    run.hold("position", to_text(settings.position));
    run.hold("rules", std::string(kRulesName));
  }

  GamePlayer player(const Node& /*order*/) const {
    return trial_player(*plays_on.policy, judge, settings);
  }

  RolloutSettings settings;
  Player plays_on;
  LoadedLeaf judge;
};

}  // namespace

void RolloutJob::declare(Fields& fields) {
  add_policy_options(fields, policy);
  add_horizon_option(fields, settings.horizon);
  fields.seed("--rollout-seed", settings.seed, "Which random numbers the trials use");
  judge.add_to(fields);
  add_judge_depth_option(fields, settings.judge_depth);
  for (const Option& option : position.add_to(fields)) option.required();

  fields.from_here(AtResume::kFree);
  add_columns_option(fields, settings.columns, "Only these columns");
  const Option count = fields.option("--trials", trials,
                                     "Give each column exactly this many trials", 1, kMostTrials);
  fields
      .option("--precision", settings.precision,
              "Stop at this standard error against the leader, in points", 1, 1e9)
      .default_text(with_commas(kUsualPrecision) + ", with no other limit")
      .excludes(count);
  fields.option("--seconds", settings.seconds, "Stop after this long in all", 0.001, 1e9)
      .excludes(count);

  fields.from_here(AtResume::kUnrecorded);
  fields.option("--out", out, "Keep the trials here; run again, it resumes").value_name("DIR");
  add_threads_option(fields, *this);
}

Rollout run_rollout(RolloutJob job, const Cluster& cluster) {
  if (!cluster.is_leader()) {
    follow_job<RolloutPlayers>(job, cluster);
    return {};
  }
  KeptRun run(Fields(job), {"rollout", job.out, {"trials"}}, &cluster);
  const RolloutPlayers players(job, run);
  run.begin();
  begin_work();
  return play_rounds(*players.plays_on.policy, players.plays_on.info.name, players.judge,
                     players.settings, run);
}

Rollout roll_out(const Policy& policy, const LoadedLeaf& judge, const RolloutSettings& settings) {
  KeptRun unkept;
  return play_rounds(policy, policy.info().name, judge, settings, unkept);
}

}  // namespace drop7
