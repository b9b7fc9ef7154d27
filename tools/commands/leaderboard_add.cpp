#include <fmt/format.h>

#include "analysis/leaderboard/listing.h"
#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "tools/cli/game_options.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"

namespace drop7::leaderboard_add_command {
namespace {

struct Options {
  std::vector<fs::path> files;
  PolicySpec policy{"none"};
  bool has_policy = false;
  std::string round;
  std::string name;
  std::string kind;
  std::string revision;
  fs::path db;
  bool dry_run = false;
  int threads = 1;
};

struct Offer {
  std::string source;  // for a refusal
  SavedGame game;
};

std::vector<Offer> played(const Options& options, const std::vector<SharedRound>& rounds) {
  PolicySpec spec = options.policy;
  spec.search_threads = std::max(options.threads / static_cast<int>(rounds.size()), 1);
  const auto policy = make_policy(spec);
  // Whatever could refuse the games is tried before they are played.
  entry_text(options.name.empty() ? policy->info().name : options.name, "a --name");
  entry_text(options.revision, "a revision");
  if (!options.dry_run) Leaderboard(options.db, Leaderboard::kMake).add({});
  std::vector<Offer> offers(rounds.size());
  ProgressMeter meter("Playing", rounds.size(), "rounds");
  parallel_for(options.threads, rounds.size(), [&](std::uint64_t i) {
    offers[i] = {rounds[i]->id,
                 game_by(*policy, {.round = rounds[i]}, {.move_cap = kLongestSavedGame})};
    meter.advance();
  });
  return offers;
}

std::vector<Offer> offers_of(const Options& options, Leaderboard& board) {
  const SharedRound round = options.round.empty() ? nullptr : round_for(board, options.round);
  if (round) board.require_same_round(*round);
  if (options.has_policy) return played(options, round ? std::vector{round} : gauntlets());
  std::vector<SharedRound> known;
  for (const std::string& id : board.round_ids()) known.push_back(board.round(id));
  std::vector<Offer> offers;
  offers.reserve(options.files.size());
  for (const fs::path& file : options.files)
    offers.push_back({file.string(), read_game_on(file, round, known)});
  return offers;
}

void add(const Options& options) {
  if (options.files.empty() && !options.has_policy)
    throw UserError("say what to add: games' files, or --policy");
  if (has_settings(options.policy) && !options.has_policy)
    throw UserError("a policy's settings need --policy");
  Leaderboard before(options.db, Leaderboard::kTakeAsEmpty);
  std::vector<Offer> offers = offers_of(options, before);
  std::vector<Leaderboard::Submission> submissions;
  for (auto& [source, game] : offers) {
    if (!options.name.empty()) game.player.name = options.name;
    if (!options.kind.empty()) game.player.is_person = options.kind == "person";
    if (!options.revision.empty()) game.player.revision = options.revision;
    submissions.push_back(
        {reading(source, [&, &its = game] { return entry_of(its); }), game.origin.round});
    submissions.back().entry.observed = options.has_policy && options.revision.empty();
    before.require_same_round(*game.origin.round);
  }
  const LoadedLeaf judge = load_leaf({"value"});
  for (std::size_t i = 0; i < offers.size(); ++i) {
    if (!before.same_game(submissions[i].entry))
      review_entry(submissions[i].entry, offers[i].game, judge, options.threads);
  }

  Leaderboard board(options.db, options.dry_run ? Leaderboard::kTakeAsEmpty : Leaderboard::kMake);
  std::vector<std::vector<std::string>> rows = {
      {"round", "name", "score", "moves", "loss a move", "rank", ""}};
  for (const auto& [entry, is_new, rank] : board.add(submissions, options.dry_run)) {
    rows.push_back({entry.round, entry.player.name, with_commas(entry.score),
                    with_commas(entry.columns.size()),
                    entry.loss_per_move ? with_commas(*entry.loss_per_move) : "-",
                    with_commas(rank),
                    !is_new           ? fmt::format("there already, as entry {}", entry.id)
                    : options.dry_run ? "would be added"
                                      : fmt::format("added as entry {}", entry.id)});
  }
  print(text_table(rows, "llrrrrl") + kNotEvidence + '\n');
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Plays each game's columns again, and reviews them. If one is refused, none is added.");
  const Option files = command.option("GAMES", options.files, "Replays or tapes, of whole games");
  const Option policy =
      add_policy_options(command, options.policy).default_text("").excludes(files);
  command.option("--round", options.round, "That the games must be of; a name or a file")
      .default_text("for a policy, all eight gauntlets");
  command.option("--name", options.name, "The player's").default_text("the file's");
  command.choice("--kind", options.kind, "Of the player", {"person", "policy"})
      .default_text("the file's")
      .excludes(policy);
  command.option("--revision", options.revision, "Of the policy's source, as you declare it")
      .default_text("the file's");
  add_db_option(command, options.db);
  command.flag("--dry-run", options.dry_run, "Say what would be added, and add nothing");
  add_threads_option(command, options.threads);
  command.example("drop7 leaderboard add game.json --name Ada");
  command.example("drop7 leaderboard add --policy fair-d3s7");
  command.run([&options, policy] {
    options.has_policy = policy.given();
    add(options);
  });
}

const Subcommand kEntry(Activity::kPlay, "leaderboard add",
                        "Enter games, or a policy on every gauntlet", define);

}  // namespace
}  // namespace drop7::leaderboard_add_command
