#include "play/jobs/games_job.h"

#include "search/named/policy_fields.h"

namespace drop7 {

GamesJob::Added GamesJob::add_to(Fields& fields, const std::string& out_help) {
  const Option policy = add_policy_fields(fields, player.policy);
  const GameOptions::Added single = one.add_to(fields);
  const Option files =
      one.add_files(fields, single, "In place of a seed: a saved game; may be repeated")
          .excludes(policy);
  const BlockJob::Added added = BlockJob::add_to(fields, out_help);
  for (const Option& option : added.block) single.exclude(option).excludes(files);
  for (const Option& option : added.seed_rules) option.excludes(single.round);
  added.move_cap.needs(policy);
  return {added, policy, single, files};
}

bool GamesJob::has_policy() const {
  if (player.policy.policy.empty() && has_settings(player.policy))
    throw UserError("a policy's settings need --policy");
  return !player.policy.policy.empty();
}

GamesSource GamesJob::visit_games(KeptRun& run, const GameSettings& settings,
                                  const std::string& role, const std::string& purpose,
                                  const VisitGame& visit) const {
  if (!has_policy() && one.files.empty() && one.columns.empty())
    throw UserError("say who plays: --policy");
  if (block.given()) {
    const MixedGames games({player}, settings, run);
    const SeedRange seeds = begin(run, role, purpose);
    games.play(seeds, threads, run, visit);
    return {to_text(seeds), games.recipe(), games.players().front().info};
  }
  const auto policy = has_policy() ? make_policy(player.policy) : nullptr;
  const std::vector<SavedGame> games = one.games();
  for (const SavedGame& game : games) {
    if (game.origin.seed) require_playable({game.seed(), 1}, allow_protected_seeds);
    if (!policy && game.columns.empty()) throw UserError("one of the games has no moves");
  }
  run.begin([&] {
    for (const SavedGame& game : games)
      record_game_read(game.origin, allow_protected_seeds, ledger, role, purpose);
  });
  std::vector<std::string> origins;
  std::vector<std::string> names;
  for (const SavedGame& given_game : games) {
    const SavedGame game = policy ? game_by(*policy, given_game.origin, settings) : given_game;
    visit(game);
    origins.push_back(game.origin.name());
    names.push_back(game.player.name);
  }
  return {join(origins, " "), join(names, "\n")};
}

}  // namespace drop7
