#include <fmt/format.h>

#include "analysis/leaderboard/listing.h"
#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "play/forfeit.h"
#include "play/jobs/game_options.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/signals.h"

namespace drop7::leaderboard_add_command {
namespace {

struct Options {
  std::vector<fs::path> files;
  PolicySpec policy{"none"};
  std::string round;
  std::string name;
  std::string kind;
  std::string revision;
  fs::path db;
  bool dry_run = false;
  int threads = 1;
};

class Adder {
 public:
  explicit Adder(const Options& options) : options_(options) {}

  // All or none.
  void add_files() {
    const std::vector<SharedRound> known = opened(false).rounds();
    std::vector<RankedGame> entries;
    for (const fs::path& file : options_.files) {
      const SavedGame game = read_game_on(file, round_, known);
      entries.push_back(reading(file.string(), [&] { return entry_for(game); }));
    }
    show(add(entries, options_.threads));
  }

  // Each round is entered as soon as it is played. Until all are, each game is also kept in a file
  // beside the leaderboard, from which the same command goes on.
  void add_policy() {
    const std::vector<SharedRound> rounds = round_ ? std::vector{round_} : gauntlets();
    PolicySpec spec = options_.policy;
    spec.search_threads = std::max(options_.threads / static_cast<int>(rounds.size()), 1);
    const auto policy = make_policy(spec);
    const PlayedBy player = played_by(policy->info());
    // Whatever could refuse the games is tried before they are played.
    entry_text(options_.name.empty() ? player.name : options_.name, "a --name");
    entry_text(options_.revision, "a revision");
    add({}, 1);

    catch_interrupts();
    std::vector<Leaderboard::Receipt> receipts(rounds.size());
    ProgressMeter meter("Playing", rounds.size(), "rounds");
    parallel_for(options_.threads, rounds.size(), [&](std::uint64_t i) {
      SavedGame game{{.round = rounds[i]}, player};
      const fs::path file = kept_file(player, *rounds[i]);
      take_earlier_moves(game, *policy, file);
      const GameRecord record = play_on(game, *policy, {.move_cap = kLongestSavedGame}, file);
      require_no_forfeits(player.name, {&record, 1});
      receipts[i] = add({entry_for(game)}, spec.search_threads).front();
      meter.advance();
    });
    for (const SharedRound& round : rounds) fs::remove(kept_file(player, *round));
    show(receipts);
  }

 private:
  Leaderboard opened(bool to_write) const {
    return {options_.db, to_write ? Leaderboard::kMake : Leaderboard::kTakeAsEmpty};
  }

  // Empty in a dry run, which keeps nothing.
  fs::path kept_file(const PlayedBy& player, const ScriptedRound& round) const {
    if (options_.dry_run) return {};
    return Leaderboard::file_for(options_.db) +=
           fmt::format("-{:.12}-{:.100}.unfinished", player.policy_sha256, id_for(round.id));
  }

  RankedGame entry_for(SavedGame game) const {
    if (!options_.name.empty()) game.player.name = options_.name;
    if (!options_.kind.empty()) game.player.is_person = options_.kind == "person";
    if (!options_.revision.empty()) game.player.revision = options_.revision;
    RankedGame entry = entry_of(game);
    entry.observed = options_.files.empty() && options_.revision.empty();
    return entry;
  }

  std::vector<Leaderboard::Receipt> add(std::vector<RankedGame> entries, int threads) const {
    Leaderboard before = opened(false);
    for (RankedGame& entry : entries) {
      if (!before.same_game(entry)) review_entry(entry, judge_, threads);
    }
    return opened(!options_.dry_run).add(entries, options_.dry_run);
  }

  void show(const std::vector<Leaderboard::Receipt>& receipts) const {
    Table table;
    for (const auto& [entry, is_new] : receipts) {
      const std::string outcome = !is_new ? fmt::format("there already, as entry {}", entry.id)
                                  : options_.dry_run ? "would be added"
                                                     : fmt::format("added as entry {}", entry.id);
      table.push_back({{"", "round", entry.origin.name()},
                       {"", "name", entry.player.name},
                       {"", "score", entry.score},
                       {"", "moves", entry.moves()},
                       {"", "loss a move", entry.loss_per_move},
                       {"", "rank", entry.rank},
                       {"", "outcome", outcome}});
    }
    print(table_text(table) + kNotEvidence + '\n');
  }

  const Options& options_;
  const SharedRound round_ =
      options_.round.empty() ? nullptr : opened(false).round_for(options_.round);
  const LoadedLeaf judge_ = load_leaf({"value"});
};

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Plays each game's columns again, and reviews them. If one file is refused, none is added. "
      "A policy's rounds are added one by one, and the same command goes on after a stop.");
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
    if (policy.given()) return Adder(options).add_policy();
    if (has_settings(options.policy)) throw UserError("a policy's settings need --policy");
    if (options.files.empty()) throw UserError("say what to add: games' files, or --policy");
    Adder(options).add_files();
  });
}

const Subcommand kEntry(Activity::kPlay, "leaderboard add",
                        "Enter games, or a policy on every gauntlet", define);

}  // namespace
}  // namespace drop7::leaderboard_add_command
