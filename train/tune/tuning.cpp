#include "train/tune/tuning.h"

#include <fmt/format.h>

#include "analysis/regret.h"
#include "base/files/file.h"
#include "base/files/lock.h"
#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "base/text/identity.h"
#include "ledger/ledger.h"
#include "play/block.h"
#include "play/forfeit.h"
#include "records/plan.h"
#include "search/named/best.h"
#include "search/registry.h"

namespace drop7 {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTuningFormat = "drop7-tuning";
constexpr int kTuningVersion = 1;

// The published project has read these, so a trial spoils no fresh seeds.
constexpr SeedRange kTrialSeeds{0xa52f2580, 16};

// The seeds that tuned a weights file are in its hash already, and a stored setup leaves them out.
Node player_node(PolicyInfo info) {
  if (info.name == "fair" || info.name.starts_with("fair-")) info.seeds_read.clear();
  return policy_node(info);
}

// `best` plays the search whose parameters are tuned, or that the run's `setup` records.
TuningSettings settled(TuningSettings settings, const Node* setup) {
  Parameters named;
  for (const std::string& knob : settings.knobs) named[knob.substr(0, knob.find(':'))] = 0;
  if (setup != nullptr) {
    for (const Node& parameter : setup->at("policy").at("parameters").members())
      named[parameter.key()] = 0;
  }
  settings.policy = with_search_of(named, settings.policy);
  return settings;
}

TuningSettings as_stored(const TuningSettings& settings) {
  const fs::path file = settings.out / kTuningFile;
  if (!fs::exists(file)) return settled(settings, nullptr);
  const std::string text = read_file(file);
  return reading(file.string(), [&] {
    const Node state = parse_json(text);
    state.require_format(kTuningFormat, kTuningVersion);
    return settled(settings, &state.at("setup"));
  });
}

class Tuner {
 public:
  Tuner(const TuningSettings& settings, const Cluster& cluster)
      : settings_(settings),
        cluster_(cluster),
        start_(make_policy(settings.policy)->info()),
        judge_(settings.judge ? load_leaf(*settings.judge) : LoadedLeaf{}),
        beta_(settings.judge ? start_.usual_beta : 0),
        knobs_(parse_knobs(settings.knobs, start_.parameters,
                           policy_parameters(settings.policy.policy))),
        suite_(settings.suite ? std::optional(read_suite(*settings.suite)) : std::nullopt),
        setup_(setup_node()) {
    if (suite_) return;
    if (settings.seeds && settings.seeds->count < seeds_needed()) {
      throw UserError(fmt::format("these iterations need {} seeds", seeds_needed()));
    }
    require_playable_block({settings.seeds ? settings.seeds->start : 0, seeds_needed()}, false);
  }

  Tuned run() {
    const OutputLock lock = lock_folder(settings_.out);
    if (fs::exists(settings_.out / kTuningFile)) {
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
    if (policy_kind(settings_.policy.policy).leaf == "fair") write_weights();
    return {seeds_, values_of(knobs_)};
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

  // All that decides the path that the run takes.
  Node setup_node() const {
    Node node = Node::table({{"policy", player_node(start_)},
                             {"judge", settings_.judge ? player_node(judge_.info) : Node()},
                             {"beta", beta_},
                             {"iterations", settings_.schedule.iterations},
                             {"rate", settings_.schedule.rate},
                             {"games", settings_.games},
                             {"move_cap", settings_.move_cap},
                             {"seeds", settings_.seeds ? to_text(*settings_.seeds) : Node()}});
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
    if (fs::exists(settings_.out / kTunedWeightsFile)) {
      throw UserError((settings_.out / kTunedWeightsFile).string() +
                      " is there already: choose another --out");
    }
    for (const Knob& knob : knobs_) require_movable(knob);
    LeaseRequest request{"tuning", "SPSA of " + start_.name, {}, seeds_needed(), start_.seeds_read};
    if (settings_.seeds) request.seeds = SeedRange{settings_.seeds->start, seeds_needed()};
    if (suite_) record_tuning_on(*suite_, settings_.ledger, request.purpose);
    seeds_ = suite_ ? suite_->seeds() : Ledger(settings_.ledger).take(request);
    save();
  }

  void resume() {
    const std::string text = read_file(settings_.out / kTuningFile);
    reading((settings_.out / kTuningFile).string(), [&] {
      const Node state = parse_json(text);
      require_same_run("it", state.at("setup"), setup_);
      seeds_ = state.at("seeds").parsed(parse_seed_range);
      done_ = state.at("iterations_done").integer(0, settings_.schedule.iterations);
      for (Knob& knob : knobs_)
        knob.value = state.at("values").at(knob.name).real(knob.least, knob.most);
    });
  }

  void save() const {
    Node state = Node::table({{"format", kTuningFormat},
                              {"version", kTuningVersion},
                              {"seeds", to_text(seeds_)},
                              {"iterations_done", done_}});
    Node& values = state.add("values", Node::table());
    for (const Knob& knob : knobs_) values.add(knob.name, knob.value);
    state.add("setup", setup_);
    write_file(settings_.out / kTuningFile, to_json(state));
  }

  PolicySpec spec_with(const Parameters& values) const {
    PolicySpec spec = settings_.policy;
    for (const auto& [name, value] : values) spec.parameters[name] = value;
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
    const auto games = static_cast<std::uint64_t>(settings_.games);
    const std::vector<const Policy*> sides = take_sides(a, b);
    if (suite_) return regret_match(*suite_);
    const auto played = play_arms(sides, {seeds_[done_ * games], games},
                                  {.game = game_settings(),
                                   .threads = settings_.threads,
                                   .sharing = {&cluster_, order_for(a, b)}});
    if (!played) throw Interrupted("interrupted; the same command goes on");
    for (const auto& side : *played) require_no_forfeits(start_.name, side);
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

  void write_weights() const {
    std::string text = fmt::format("# Tuned as {} on the seeds {}\n", start_.name, to_text(seeds_));
    for (const SeedRange& earlier : start_.seeds_read)
      text += fmt::format("# Tuned earlier on {}\n", to_text(earlier));
    for (const auto& [name, value] : make_policy(spec_with(values_of(knobs_)))->info().parameters) {
      // One of the published readers refuses that term.
      if (name != "roughness" || value != 0) text += fmt::format("{} {}\n", name, value);
    }
    const fs::path file = settings_.out / kTunedWeightsFile;
    if (!write_unless_different(file, text))
      note(file.string() + " has been edited, and is left as it is");
  }

  const TuningSettings settings_;
  const Cluster& cluster_;
  PolicyInfo start_;
  LoadedLeaf judge_;
  double beta_;
  std::vector<Knob> knobs_;
  std::optional<Suite> suite_;
  Node setup_;
  SeedRange seeds_;
  int done_ = 0;
  std::array<std::shared_ptr<const Policy>, 2> sides_;
};

}  // namespace

Tuned tune(const TuningSettings& settings, const Cluster& cluster) {
  return Tuner(as_stored(settings), cluster).run();
}

void follow_tuning(const TuningSettings& settings, const Cluster& cluster) {
  std::optional<Tuner> tuner;
  const auto prepare = [&](const std::string& text) {
    const Node order = parse_json(text);
    if (!tuner) tuner.emplace(settled(settings, &order.at("setup")), cluster);
    return tuner->player_for(order);
  };
  cluster.follow(prepare, settings.threads);
}

}  // namespace drop7
