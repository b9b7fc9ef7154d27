#include "web/server/engine.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/answers.h"
#include "play/game.h"
#include "search/policies.h"

namespace drop7::web {
namespace {

constexpr int kShortSeconds = 10;
constexpr int kLongSeconds = 90;
constexpr int kLongJobsAtOnce = 2;

std::vector<Served> served_policies(const std::vector<PolicySpec>& specs) {
  std::vector<Served> all;
  for (const PolicySpec& spec : specs) {
    const auto policy = make_policy(spec);
    const PolicyInfo info = policy->info();
    if (std::ranges::any_of(all, [&](const Served& other) { return other.info.name == info.name; }))
      throw UserError(fmt::format("the policy {} is named twice", in_quotes(info.name)));
    all.push_back({policy, info, to_lower(spec.policy)});
  }
  return all;
}

}  // namespace

Engine::Engine(const std::vector<PolicySpec>& policies, int threads, bool is_public)
    : policies_(served_policies(policies)),
      judge_(load_leaf({"value"})),
      usual_roller_(make_policy({.policy = "best", .effort = "quick"})),
      long_threads_(std::max(threads / kLongJobsAtOnce, 1)),
      short_queue_({threads, 256, is_public ? 4U : 64U}),
      long_queue_({kLongJobsAtOnce, 16, is_public ? 2U : 4U}) {}

const Served& Engine::policy(const std::string& name) const {
  std::vector<std::string> names;
  for (const Served& served : policies_) {
    if (name.empty() || served.info.name == name) return served;
    names.push_back(served.info.name);
  }
  if (std::ranges::count(policies_, to_lower(name), &Served::bare_name) == 1)
    return *std::ranges::find(policies_, to_lower(name), &Served::bare_name);
  throw UserError(fmt::format("{} is not one of the policies that were named at the start: {}",
                              in_quotes(name), join(names, ", ")));
}

Decision Engine::decide(const std::string& client, const Served& served, const Position& position) {
  Decision decision;
  think(client, [&] { decision = served.policy->decide(position); });
  if (!position.is_finished()) require_no_forfeit(served.info.name, decision, position);
  return decision;
}

void Engine::play_on(const std::string& client, const Served& served, SavedGame& game, int moves) {
  think(client, [&] {
    if (const auto record = drop7::play_on(game, *served.policy, {.move_cap = moves}))
      require_no_forfeits(served.info.name, {&*record, 1});
  });
}

Node Engine::rollout(const std::string& client, const Served* served, const Position& position) {
  const RolloutSettings settings{
      .position = position, .horizon = 5, .seconds = 10, .threads = long_threads_};
  Node node;
  think_long(client, [&] {
    node = rollout_node(
        roll_out(served != nullptr ? *served->policy : *usual_roller_, judge_, settings));
  });
  return node;
}

void Engine::think(const std::string& client, const std::function<void()>& work) {
  short_queue_.run(client, kShortSeconds, work);
}

void Engine::think_long(const std::string& client, const std::function<void()>& work) {
  long_queue_.run(client, kLongSeconds, work);
}

Review Engine::review(const SavedGame& game) const {
  if (game.columns.empty()) throw UserError("a game to review has no moves");
  return review_of({unreviewed(game)}, judge_, {.worst = 6, .threads = long_threads_});
}

void Engine::close() {
  short_queue_.close();
  long_queue_.close();
}

}  // namespace drop7::web
