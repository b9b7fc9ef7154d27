#include "train/tune/tuning.h"

#include <fmt/format.h>

#include "analysis/regret.h"
#include "base/files/sha256.h"
#include "base/text/keys.h"
#include "play/game.h"
#include "play/jobs/kept_run.h"
#include "play/ledger/ledger.h"
#include "search/registry.h"
#include "stats/beta.h"
#include "stats/statistics.h"

namespace drop7 {
namespace {

// The journal has one key. Its value is the iterations done, and then the value of each knob.
constexpr const char* kIterations = "iterations";
constexpr const char* kState = "state";

// Each seed's beta is fitted on both sides' games of the other seeds.
std::vector<double> fitted_differences(const std::vector<GameRecord>& a,
                                       const std::vector<GameRecord>& b, double otherwise) {
  const auto add = [&](BetaFit& fit, std::size_t seed, int weight) {
    for (const GameRecord* game : {&a[seed], &b[seed]})
      fit.add(static_cast<double>(game->score), game->luck, weight);
  };
  BetaFit all;
  for (std::size_t seed = 0; seed < a.size(); ++seed) add(all, seed, 1);
  std::vector<double> differences = differences_of(scores_of(a), scores_of(b));
  for (std::size_t seed = 0; seed < a.size(); ++seed) {
    BetaFit others = all;
    add(others, seed, -1);
    differences[seed] -= others.beta(otherwise) * (a[seed].luck - b[seed].luck);
  }
  return differences;
}

// The policy that is tuned, under any values of its numbers, and how its games are played.
class TunedPolicy {
 public:
  TunedPolicy(const TuningJob& job, KeptRun& run)
      : start(run.player("policy", job.policy)),
        parameters(start.policy->info().parameters),
        judge_(job.luck ? run.judge(job.judge.spec, job.judge_depth) : LoadedLeaf{}),
        game_{
            .move_cap = job.move_cap, .judge = judge_.leaf.get(), .judge_depth = job.judge_depth} {}

  std::shared_ptr<const Policy> with(const Parameters& values) const {
    PolicySpec spec = start.spec;
    spec.pinned = values;
    spec.pinned.insert(parameters.begin(), parameters.end());
    return make_policy(spec);
  }

  // The order's two sides are the arms.
  GamePlayer player(const Node& order) {
    const auto values = from_node<std::vector<Parameters>>(order.at("sides"));
    sides_ = {with(values.at(0)), with(values.at(1))};
    return player_of({sides_[0].get(), sides_[1].get()}, game_);
  }

  // A number that changes no answer would only drift with the others, and be reported as tuned.
  void require_movable(const Knob& knob, const SpsaSchedule& schedule) const {
    constexpr SeedRange kTrialSeeds{kSpentSeeds.start, 16};
    if (knob.declared.whole &&
        knob.step * schedule.iterations * schedule.rate * kMostErrors < 0.5) {
      throw UserError(
          fmt::format("{} is a whole number, which so few steps of {} cannot change: give it a "
                      "larger step, as in {}:1",
                      knob.name, knob.step, knob.name));
    }
    const auto up = with(nudged({knob}, {1}, 1));
    const auto down = with(nudged({knob}, {1}, -1));
    bool differs = false;
    GameSettings game{.move_cap = game_.move_cap,
                      .should_stop = [&] { return differs || stop_requested(); }};
    game.on_move = [&](const PlayedMove& move) {
      const Decision other = down->decide(move.before);
      differs = other.column != move.decision.column || other.values != move.decision.values;
    };
    for (std::uint64_t i = 0; i < kTrialSeeds.count && !differs; ++i)
      play_game(*up, kTrialSeeds[i], game);
    if (stop_requested()) throw Interrupted("interrupted before any tuning");
    if (differs) return;
    throw UserError(
        fmt::format("a step of {} in {} changed no move or value in {} games: give it a larger "
                    "one, or leave it out",
                    knob.step, knob.name, kTrialSeeds.count));
  }

  const Player start;
  const Parameters parameters;

 private:
  const LoadedLeaf judge_;
  const GameSettings game_;
  std::array<std::shared_ptr<const Policy>, 2> sides_;
};

class Tuner {
 public:
  Tuner(const TuningJob& job, KeptRun& run)
      : job_(job),
        run_(run),
        policy_(job, run),
        knobs_(parse_knobs(job.knobs, policy_.parameters,
                           policy_parameters(policy_.start.spec.policy))),
        suite_(job.objective == "regret" ? std::optional(read_suite(job.suite)) : std::nullopt),
        beta_(chosen("beta", job.luck ? policy_.start.info.usual_beta : 0).real(0, kMaxBeta)),
        fits_beta_(chosen("fits_beta", job.luck).boolean()) {
    Node list = Node::list();
    for (const Knob& knob : knobs_)
      list.push(Node::table(
          {{"name", knob.name}, {"step", knob.step}, {"least", knob.least}, {"most", knob.most}}));
    run.hold("parameters", list);
    run.hold("first_seed", job.seeds ? seed_text(job.seeds->start) : "a fresh one");
    if (suite_) run.hold("suite_sha256", suite_->sha256);
    if (suite_) return;
    for (const std::string& range : split(chosen("seeds", "").text()))
      seeds_.push_back(parse_seed_range(range));
    if (job.seeds && job.seeds->count < seeds_needed())
      throw UserError(fmt::format("these iterations need {} seeds", seeds_needed()));
    require_playable_block({job.seeds ? job.seeds->start : 0, seeds_needed()}, false);
  }

  Tuned tune() {
    take_up();
    const fs::path weights = run_.file(kTunedWeightsFile);
    // The weights of a finished run give way to those of a longer one, unless they were edited.
    const bool has_work = done_ < job_.schedule.iterations;
    const bool gives_way = has_work && fs::exists(weights) && read_file(weights) == weights_text();
    run_.begin([&] { lease_seeds(); });
    if (gives_way) fs::remove(weights);
    write_progress();
    for (ProgressMeter meter("Tuning", job_.schedule.iterations, "iterations", done_);
         done_ < job_.schedule.iterations; meter.advance()) {
      spsa_step(knobs_, done_, job_.schedule, [this](const Parameters& a, const Parameters& b) {
        return suite_ ? regret_gains(*suite_, a, b) : score_gains(a, b);
      });
      std::vector<double> state = {static_cast<double>(++done_)};
      for (const Knob& knob : knobs_) state.push_back(knob.value);
      run_.journal(kIterations).add(kState, to_hex(std::as_bytes(std::span(state))));
      write_progress();
    }
    run_.sync();
    if (policy_kind(policy_.start.spec.policy).leaf == "fair" &&
        !write_unless_different(weights, weights_text())) {
      if (!has_work) note(weights.string() + " has been edited, and is left as it is");
      const ReservedName never_replaced(weights);
      if (has_work) write_file(weights, weights_text());
    }
    return {spent_seeds(), values_of(knobs_)};
  }

 private:
  // What the run chose at its first start, which is `otherwise` if that is now.
  Node chosen(const std::string& key, const Node& otherwise) {
    const Node* first = run_.recorded(key);
    run_.record(key, first != nullptr ? *first : otherwise);
    return run_.record().at(key);
  }

  std::uint64_t seeds_needed() const {
    return static_cast<std::uint64_t>(job_.schedule.iterations) * job_.games;
  }

  std::string spent_seeds() const {
    std::vector<std::string> ranges;
    for (const SeedRange& range : suite_ ? seeds_behind(*suite_) : seeds_)
      ranges.push_back(to_text(range));
    return join(ranges, " ");
  }

  // Goes on from the last iteration that is kept. With none, it tries the knobs.
  void take_up() {
    run_.require_same();
    if (const auto kept = run_.journal(kIterations).find(kState)) {
      const std::vector<double> state = numbers_in_hex<double>(*kept);
      done_ = static_cast<int>(state.at(0));
      if (done_ > job_.schedule.iterations)
        throw UserError(fmt::format("{} has done {} iterations already", job_.out.string(), done_));
      for (std::size_t i = 0; i < knobs_.size(); ++i) knobs_[i].value = state.at(i + 1);
      return;
    }
    PolicySpec result = policy_.start.spec;  // which must be one that can be typed
    result.blend.reset();
    result.pinned = policy_.parameters;
    result.parameters = values_of(knobs_);
    make_policy(result);
    for (const Knob& knob : knobs_) policy_.require_movable(knob, job_.schedule);
  }

  // As many more as the iterations need.
  void lease_seeds() {
    const std::string purpose = "SPSA of " + policy_.start.info.name;
    if (suite_ && done_ == 0) record_tuning_on(*suite_, job_.ledger, purpose);
    if (suite_) return;
    Ledger ledger(job_.ledger);
    std::uint64_t held = 0;
    for (const SeedRange& range : seeds_) held += range.count;
    if (held >= seeds_needed()) return;
    LeaseRequest request{"tuning", purpose, {}, seeds_needed() - held, run_.seeds_read()};
    if (job_.seeds) request.seeds = SeedRange{(*job_.seeds)[held], request.count};
    seeds_.push_back(ledger.take(request));
    run_.record("seeds", spent_seeds());
  }

  SeedRange seeds_of_iteration() const {
    const auto games = static_cast<std::uint64_t>(job_.games);
    std::uint64_t first = done_ * games;
    auto range = seeds_.begin();
    while (first >= range->count) first -= range++->count;
    return {(*range)[first], games};
  }

  // For people and scripts. The run goes on from its journals.
  void write_progress() const {
    Node values = Node::table();
    for (const Knob& knob : knobs_) values.add(knob.name, knob.value);
    write_file(run_.file(kTuningFile),
               to_json(Node::table({{"format", "drop7-tuning"},
                                    {"version", 3},
                                    {"seeds", suite_ ? Node() : spent_seeds()},
                                    {"iterations_done", done_},
                                    {"values", values},
                                    {"setup", run_.record()}})));
  }

  // The first side's less the second's, on the seeds of the iteration in hand.
  std::vector<double> score_gains(const Parameters& a, const Parameters& b) {
    const Node order = Node::table({{"sides", to_node(std::vector{a, b})}});
    std::array<std::vector<GameRecord>, 2> games;
    const auto deliver = [&](std::size_t side, const GameRecord& game) {
      games.at(side).push_back(game);
    };
    if (!run_block(policy_.player(order), 2, seeds_of_iteration(), job_.threads, {}, deliver,
                   {run_.sharing().cluster, to_json_line(order)}))
      throw Interrupted(interruption_text(true));
    for (const auto& side : games) require_no_forfeits(policy_.start.info.name, side);
    if (fits_beta_) return fitted_differences(games[0], games[1], beta_);
    return differences_of(scores_of(games[0], beta_), scores_of(games[1], beta_));
  }

  // On the next positions of the suite, going round it.
  std::vector<double> regret_gains(const Suite& suite, const Parameters& a,
                                   const Parameters& b) const {
    std::vector<SuitePosition> positions(
        std::min<std::size_t>(job_.positions, suite.positions.size()));
    for (std::size_t i = 0; i < positions.size(); ++i)
      positions[i] = suite.positions[(done_ * positions.size() + i) % suite.positions.size()];
    std::vector<double> gains;
    for (const Loss& loss :
         regret_differences(regrets_of(*policy_.with(b), positions, job_.threads),
                            regrets_of(*policy_.with(a), positions, job_.threads)))
      gains.push_back(loss.points);
    return gains;
  }

  std::string weights_text() const {
    std::string text =
        fmt::format("# Tuned as {} on the seeds {}\n", policy_.start.info.name, spent_seeds());
    for (const SeedRange& earlier : policy_.start.info.seeds_read)
      text += fmt::format("# Tuned earlier on {}\n", to_text(earlier));
    for (const auto& [name, value] : policy_.with(values_of(knobs_))->info().parameters) {
      // One of the published readers refuses that term.
      if (name != "roughness" || value != 0) text += fmt::format("{} {}\n", name, value);
    }
    return text;
  }

  const TuningJob& job_;
  KeptRun& run_;
  TunedPolicy policy_;
  std::vector<Knob> knobs_;
  const std::optional<Suite> suite_;
  const double beta_;  // if it is fitted, this stands in where luck does not vary
  const bool fits_beta_;
  std::vector<SeedRange> seeds_;
  int done_ = 0;
};

}  // namespace

void TuningJob::declare(Fields& fields) {
  add_policy_options(fields, policy);
  fields.option("--parameter", knobs, "A number to tune; may be repeated")
      .value_name("NAME[:STEP[:LEAST:MOST]]")
      .required();
  fields.option("--out", out, "The run's folder")
      .value_name("DIR")
      .required()
      .at_resume(AtResume::kUnrecorded);
  fields.option("--iterations", schedule.iterations, "Iterations of SPSA", 1, 1'000'000)
      .at_resume(AtResume::kFree);
  fields.option("--games", games, "Games for each of an iteration's two sides", 8, 1'000'000);
  fields.option("--rate", schedule.rate, "Steps moved at first per standard error", 1e-6, 10);
  add_seeds_option(fields, seeds).default_text("a fresh block").at_resume(AtResume::kFree);
  add_move_cap_option(fields, move_cap);
  const Option adjusts = fields.flag("--luck", luck, "Compare luck-adjusted scores");
  for (const Option& option : judge.add_to(fields)) option.needs(adjusts);
  add_judge_depth_option(fields, judge_depth).needs(adjusts);
  fields.choice("--objective", objective,
                "Play games for a higher score, or ask a suite for lower regret",
                {"score", "regret"});
  add_suite_option(fields, suite);
  fields.option("--positions", positions, "Positions of the suite in each iteration", 8, 1'000'000);
  add_threads_option(fields, *this);
  add_ledger_option(fields, ledger);
}

Tuned tune(TuningJob job, const Cluster& cluster) {
  if (!cluster.is_leader()) {
    follow_job<TunedPolicy>(job, cluster);
    return {};
  }
  const Fields fields(job);
  const bool for_score =
      fields.is_given("games") || job.seeds || fields.is_given("move-cap") || job.luck;
  if (job.objective == "regret" ? for_score
                                : fields.is_given("suite") || fields.is_given("positions")) {
    throw UserError(
        "--games, --seeds, --move-cap and --luck go with --objective score, and --suite and "
        "--positions with --objective regret");
  }
  if (job.objective == "regret" && cluster.size() > 1)
    note("Tuning by regret does not spread over ranks, so only the first works.");
  // An iteration waits for its longest game.
  if (const int enough = 6 * job.threads * cluster.size();
      job.objective == "score" && job.games < enough)
    note(fmt::format("Threads will often be idle: --games {} with fewer iterations would fill them",
                     enough));
  KeptRun run(Fields(job), {"tuning", job.out, {kIterations}, {kTuningFile, kTunedWeightsFile}},
              &cluster);
  return Tuner(job, run).tune();
}

}  // namespace drop7
