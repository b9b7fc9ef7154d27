#include "train/tune/tuning.h"

#include <fmt/format.h>

#include "analysis/regret.h"
#include "base/files/file.h"
#include "base/runs/run_folder.h"
#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "play/block.h"
#include "play/forfeit.h"
#include "play/ledger/ledger.h"
#include "search/named/judge.h"
#include "search/named/recorded.h"
#include "search/record.h"
#include "search/registry.h"
#include "stats/beta.h"
#include "stats/statistics.h"

namespace drop7 {
namespace {

constexpr const char* kTuningFormat = "drop7-tuning";
constexpr int kTuningVersion = 2;  // 1 has early records of its players, and a fixed beta

constexpr SeedRange kTrialSeeds{kSpentSeeds.start, 16};

// What a run that is under way has recorded of its setup.
struct Begun {
  explicit Begun(const Node& setup)
      : policy(read_policy_node(setup.at("policy"))),
        beta(setup.at("beta").real(0, kMaxBeta)),
        fits_beta(setup.find("beta_rule") != nullptr) {
    if (const Node* node = setup.find("judge")) judge = read_policy_node(*node);
  }

  PolicyInfo policy;
  std::optional<PolicyInfo> judge;
  double beta;
  bool fits_beta;
};

std::optional<Begun> begun_in(const fs::path& folder) {
  const fs::path file = folder / kTuningFile;
  if (!fs::exists(file)) return std::nullopt;
  return read_document(file, kTuningFormat, kTuningVersion,
                       [&](const Node& state) -> std::optional<Begun> {
                         if (state.at("iterations_done").integer() == 0)
                           return std::nullopt;  // so it may be mended
                         return Begun(state.at("setup"));
                       });
}

TuningSettings as_begun(TuningSettings settings, const std::optional<Begun>& begun) {
  if (!begun) return settings;
  settings.policy = as_recorded(settings.policy, begun->policy);
  if (settings.judge && begun->judge) settings.judge = as_recorded(*settings.judge, *begun->judge);
  return settings;
}

// A run may be asked for another number of iterations, and so of seeds.
Node without_length(const Node& setup) {
  Node rest = setup.without("iterations").without("seeds");
  if (const Node* seeds = setup.find("seeds"))
    rest.add("first_seed", seed_text(seeds->parsed(parse_seed_range).start));
  return rest;
}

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

class Tuner {
 public:
  Tuner(const TuningSettings& settings, const std::optional<Begun>& begun, const Cluster& cluster)
      : settings_(as_begun(settings, begun)),
        begun_(begun),
        cluster_(cluster),
        start_(make_policy(settings_.policy)->info()),
        judge_(settings_.judge ? load_judge(*settings_.judge, settings.judge_depth) : LoadedLeaf{}),
        beta_(begun            ? begun->beta
              : settings.judge ? start_.usual_beta
                               : 0),
        fits_beta_(begun ? begun->fits_beta : settings.judge.has_value()),
        knobs_(parse_knobs(settings.knobs, start_.parameters,
                           policy_parameters(settings_.policy.policy))),
        suite_(settings.suite ? std::optional(read_suite(*settings.suite)) : std::nullopt),
        setup_(setup_node()) {
    if (suite_) return;
    if (settings.seeds && settings.seeds->count < seeds_needed()) {
      throw UserError(fmt::format("these iterations need {} seeds", seeds_needed()));
    }
    require_playable_block({settings.seeds ? settings.seeds->start : 0, seeds_needed()}, false);
  }

  Tuned run() {
    const RunFolder folder(settings_.out, "tuning", {kTuningFile, kTunedWeightsFile},
                           fs::exists(settings_.out / kTuningFile));
    if (begun_) {
      resume();
    } else {
      begin();
    }
    ProgressMeter meter("Tuning", settings_.schedule.iterations, "iterations", done_);
    while (done_ < settings_.schedule.iterations) {
      spsa_step(knobs_, done_, settings_.schedule,
                [this](const Parameters& a, const Parameters& b) { return match(a, b); });
      ++done_;
      save();
      meter.advance();
    }
    if (const fs::path file = folder / kTunedWeightsFile;
        has_weights() && !write_unless_different(file, weights_text()))
      note(file.string() + " has been edited, and is left as it is");
    return {spent_seeds(), values_of(knobs_)};
  }

  // For a rank other than the first.
  GamePlayer player_for(const Node& order) {
    if (const auto change = what_changed(order.at("setup"), setup_))
      throw UserError("its options or models differ from rank 0's: " + *change);
    std::array<Parameters, 2> values;
    for (std::size_t side = 0; side < values.size(); ++side) {
      for (const Node& value : order.at("sides").items().at(side).members())
        values[side][value.key()] = value.real();
    }
    return player_of(take_sides(values[0], values[1]), game_settings());
  }

 private:
  std::uint64_t seeds_needed() const {
    return static_cast<std::uint64_t>(settings_.schedule.iterations) * settings_.games;
  }

  std::string spent_seeds() const {
    std::vector<std::string> ranges;
    for (const SeedRange& range : suite_ ? seeds_behind(*suite_) : seeds_)
      ranges.push_back(to_text(range));
    return join(ranges, " ");
  }

  PolicyInfo recorded_policy() const { return begun_ ? worded_as(begun_->policy, start_) : start_; }

  // All that decides the path that the run takes.
  Node setup_node() const {
    const PolicyInfo judge =
        begun_ && begun_->judge ? worded_as(*begun_->judge, judge_.info) : judge_.info;
    Node node = Node::table({{"policy", policy_node(recorded_policy())},
                             {"judge", settings_.judge ? policy_node(judge) : Node()},
                             {"beta", beta_},
                             {"iterations", settings_.schedule.iterations},
                             {"rate", settings_.schedule.rate},
                             {"games", settings_.games},
                             {"move_cap", settings_.move_cap},
                             {"seeds", settings_.seeds ? to_text(*settings_.seeds) : Node()}});
    if (fits_beta_) node.add("beta_rule", to_text(BetaRule::kOtherGames));
    if (settings_.judge_depth != 1) node.add("judge_depth", settings_.judge_depth);
    if (suite_) node.add("suite_sha256", suite_->sha256);
    Node& list = node.add("parameters", Node::list());
    for (const Knob& knob : knobs_) {
      list.push(Node::table(
          {{"name", knob.name}, {"step", knob.step}, {"least", knob.least}, {"most", knob.most}}));
    }
    return node;
  }

  // A number that changes no answer would only drift with the others, and be reported as tuned.
  void require_movable(const Knob& knob) const {
    const double reach =
        knob.step * settings_.schedule.iterations * settings_.schedule.rate * kMostErrors;
    if (knob.declared.whole && reach < 0.5) {
      throw UserError(
          fmt::format("{} is a whole number, which so few steps of {} cannot change: give it a "
                      "larger step, as in {}:1",
                      knob.name, knob.step, knob.name));
    }
    const auto up = make_policy(spec_with(nudged({knob}, {1}, 1)));
    const auto down = make_policy(spec_with(nudged({knob}, {1}, -1)));
    bool differs = false;
    GameSettings game{.move_cap = settings_.move_cap,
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

  void begin() {
    PolicySpec result = spec_with({});  // which must be one that can be typed
    result.blend.reset();
    result.parameters = values_of(knobs_);
    make_policy(result);
    for (const Knob& knob : knobs_) require_movable(knob);
    if (suite_) record_tuning_on(*suite_, settings_.ledger, purpose());
    lease_seeds();
  }

  std::string purpose() const { return "SPSA of " + start_.name; }

  // As many more as the iterations need.
  void lease_seeds() {
    std::uint64_t held = 0;
    for (const SeedRange& range : seeds_) held += range.count;
    if (!suite_ && held < seeds_needed()) {
      LeaseRequest request{"tuning", purpose(), {}, seeds_needed() - held, start_.seeds_read};
      if (settings_.seeds) request.seeds = SeedRange{(*settings_.seeds)[held], request.count};
      seeds_.push_back(Ledger(settings_.ledger).take(request));
    }
    save();
  }

  SeedRange seeds_of_iteration() const {
    const auto games = static_cast<std::uint64_t>(settings_.games);
    std::uint64_t first = done_ * games;
    for (const SeedRange& range : seeds_) {
      if (first + games <= range.count) return {range[first], games};
      first -= range.count;
    }
    throw UserError(fmt::format("{} holds too few seeds", kTuningFile));
  }

  void resume() {
    read_document(settings_.out / kTuningFile, kTuningFormat, kTuningVersion,
                  [&](const Node& state) {
                    require_same_run("it", without_length(with_todays_records(state.at("setup"))),
                                     without_length(setup_));
                    for (const std::string& range : split(suite_ ? "" : state.at("seeds").text()))
                      seeds_.push_back(parse_seed_range(range));
                    done_ = state.at("iterations_done").integer(0, INT32_MAX);
                    if (done_ > settings_.schedule.iterations)
                      throw UserError(fmt::format("it has done {} iterations already", done_));
                    for (Knob& knob : knobs_)
                      knob.value = state.at("values").at(knob.name).real(knob.least, knob.most);
                  });
    // The weights of a finished run give way to those of a longer one, unless they were edited.
    const fs::path file = settings_.out / kTunedWeightsFile;
    if (done_ < settings_.schedule.iterations && has_weights() && fs::exists(file) &&
        read_file(file) == weights_text())
      fs::remove(file);
    lease_seeds();
  }

  void save() const {
    Node state = Node::table({{"format", kTuningFormat},
                              {"version", kTuningVersion},
                              {"seeds", suite_ ? Node() : spent_seeds()},
                              {"iterations_done", done_}});
    Node& values = state.add("values", Node::table());
    for (const Knob& knob : knobs_) values.add(knob.name, knob.value);
    state.add("setup", setup_);
    write_file(settings_.out / kTuningFile, to_json(state));
  }

  PolicySpec spec_with(const Parameters& values) const {
    PolicySpec spec = settings_.policy;
    spec.pinned = values;
    spec.pinned.insert(start_.parameters.begin(), start_.parameters.end());
    return spec;
  }

  // The last pair lives until now, so that a model which they share is not read again.
  std::vector<const Policy*> take_sides(const Parameters& a, const Parameters& b) {
    sides_ = {make_policy(spec_with(a)), make_policy(spec_with(b))};
    return {sides_[0].get(), sides_[1].get()};
  }

  GameSettings game_settings() const {
    return {.move_cap = settings_.move_cap,
            .judge = judge_.leaf.get(),
            .judge_depth = settings_.judge_depth};
  }

  std::string order_for(const Parameters& a, const Parameters& b) const {
    Node order = Node::table({{"setup", setup_}});
    Node& sides = order.add("sides", Node::list());
    for (const Parameters* values : {&a, &b}) {
      Node& side = sides.push(Node::table());
      for (const auto& [name, value] : *values) side.add(name, value);
    }
    return to_json_line(order);
  }

  // On the seeds of the iteration in hand.
  std::vector<double> match(const Parameters& a, const Parameters& b) {
    const std::vector<const Policy*> sides = take_sides(a, b);
    if (suite_) return regret_match(*suite_);
    const auto played = play_arms(sides, seeds_of_iteration(),
                                  {.game = game_settings(),
                                   .threads = settings_.threads,
                                   .sharing = {&cluster_, order_for(a, b)}});
    if (!played) throw Interrupted("interrupted; the same command goes on");
    for (const auto& side : *played) require_no_forfeits(start_.name, side);
    if (fits_beta_) return fitted_differences(played->front(), played->back(), beta_);
    return differences_of(scores_of(played->front(), beta_), scores_of(played->back(), beta_));
  }

  // On the next positions of the suite, going round it.
  std::vector<double> regret_match(const Suite& suite) const {
    std::vector<SuitePosition> positions(
        std::min<std::size_t>(settings_.games, suite.positions.size()));
    for (std::size_t i = 0; i < positions.size(); ++i)
      positions[i] = suite.positions[(done_ * positions.size() + i) % suite.positions.size()];
    std::vector<double> gains;
    for (const Loss& loss :
         regret_differences(regrets_of(*sides_[1], positions, settings_.threads),
                            regrets_of(*sides_[0], positions, settings_.threads)))
      gains.push_back(loss.points);
    return gains;
  }

  bool has_weights() const { return policy_kind(settings_.policy.policy).leaf == "fair"; }

  std::string weights_text() const {
    std::string text =
        fmt::format("# Tuned as {} on the seeds {}\n", recorded_policy().name, spent_seeds());
    for (const SeedRange& earlier : start_.seeds_read)
      text += fmt::format("# Tuned earlier on {}\n", to_text(earlier));
    for (const auto& [name, value] : make_policy(spec_with(values_of(knobs_)))->info().parameters) {
      // One of the published readers refuses that term.
      if (name != "roughness" || value != 0) text += fmt::format("{} {}\n", name, value);
    }
    return text;
  }

  const TuningSettings settings_;
  const std::optional<Begun> begun_;
  const Cluster& cluster_;
  PolicyInfo start_;
  LoadedLeaf judge_;
  double beta_;  // if it is fitted, this stands in where luck does not vary
  bool fits_beta_;
  std::vector<Knob> knobs_;
  std::optional<Suite> suite_;
  Node setup_;
  std::vector<SeedRange> seeds_;
  int done_ = 0;
  std::array<std::shared_ptr<const Policy>, 2> sides_;
};

}  // namespace

Tuned tune(const TuningSettings& settings, const Cluster& cluster) {
  return Tuner(settings, begun_in(settings.out), cluster).run();
}

void follow_tuning(const TuningSettings& settings, const Cluster& cluster) {
  std::optional<Tuner> tuner;
  const auto prepare = [&](const std::string& text) {
    const Node order = parse_json(text);
    if (!tuner) tuner.emplace(settings, Begun(order.at("setup")), cluster);
    return tuner->player_for(order);
  };
  cluster.follow(prepare, settings.threads);
}

}  // namespace drop7
