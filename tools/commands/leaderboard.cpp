// The leaderboard's commands.

#include "analysis/leaderboard/leaderboard.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "play/game.h"
#include "play/jobs/game_options.h"
#include "tools/cli/command.h"
#include "tools/cli/facts.h"
#include "tools/cli/signals.h"

namespace drop7::leaderboard_command {
namespace {

struct AddOptions {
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
  explicit Adder(const AddOptions& options) : options_(options) {
    if (round_) require_unsealed(*round_);
  }

  // All or none.
  void add_files() {
    std::vector<SharedRound> known = opened(false).rounds();
    std::erase_if(known, [](const SharedRound& round) { return is_sealed(*round); });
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

  const AddOptions& options_;
  const SharedRound round_ =
      options_.round.empty() ? nullptr : opened(false).round_for(options_.round);
  const LoadedLeaf judge_ = load_leaf({"value"});
};

void define_add(Command& command) {
  auto& options = command.state<AddOptions>();
  command.describe(
      "Plays each game's columns again, and reviews them. If one file is refused, none is added. "
      "A policy's rounds are added one by one, and the same command goes on after a stop.");
  const Option files = command.option("GAMES", options.files, "Replays or tapes, of whole games");
  const Option policy =
      add_policy_options(command, options.policy).default_text("").excludes(files);
  command.option("--round", options.round, "The round that the games must be on; a name or a file")
      .default_text("for a policy, all eight gauntlets");
  command.option("--name", options.name, "The player's name").default_text("the file's");
  command.choice("--kind", options.kind, "What kind of player it is", {"person", "policy"})
      .default_text("the file's")
      .excludes(policy);
  command
      .option("--revision", options.revision,
              "The revision of the policy's source, as you declare it")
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

const Subcommand kAdd(Activity::kPlay, "leaderboard add",
                      "Enter games, or a policy on every gauntlet", define_add);

struct Options {
  fs::path db;
  std::string round;
  std::vector<std::int64_t> ids;
  std::int64_t top = 100;
  std::string format;
  fs::path out;
  bool overwrite = false;
  std::optional<std::uint32_t> seed;
  std::string name;
};

Option add_ids_option(Command& command, Options& options) {
  return command.option("IDS", options.ids, "The entries' ids, as `list` shows them", 1, INT64_MAX);
}

Leaderboard opened(const Options& options) {
  if (const fs::path file = Leaderboard::file_for(options.db); !fs::exists(file))
    note("There is no leaderboard in " + file.string() + " yet");
  return {options.db, Leaderboard::kTakeAsEmpty};
}

// Of --round, or of every round.
std::vector<Ranking> rankings_of(Leaderboard& board, const Options& options, std::int64_t most) {
  std::vector<Ranking> rankings;
  for (const SharedRound& round :
       options.round.empty() ? board.rounds() : std::vector{board.round_for(options.round)})
    rankings.push_back(board.ranking(id_for(round->id), most));
  return rankings;
}

Row csv_row(const std::string& round, const RankedGame& entry) {
  return Row{{"round", "", round}} + entry_row(entry) + Row{{"note", "", kNotEvidence}};
}

void list(const Options& options) {
  Leaderboard board = opened(options);
  Node rounds = Node::list();
  Table rows;
  std::string text;
  for (const Ranking& ranking : rankings_of(board, options, options.top)) {
    rounds.push(ranking_node(ranking));
    for (const RankedGame& entry : ranking.entries) rows.push_back(csv_row(ranking.round, entry));
    text += fmt::format("{}: {} of {}\n{}\n", ranking.round, with_commas(ranking.entries.size()),
                        counted(ranking.total, "game"), table_text(ranking_table(ranking)));
  }
  if (options.format == "csv")
    return rows.empty() ? print(csv_header(csv_row("", {}))) : print_table(rows, "csv");
  if (options.format == "text")
    return print((text.empty() ? "There are no entries.\n" : text) + kNotEvidence + '\n');
  print(to_json(options.round.empty() ? Node::table({{"note", kNotEvidence}, {"rounds", rounds}})
                                      : rounds.items().front()));
}

void define_list(Command& command) {
  auto& options = command.state<Options>();
  command.option("--round", options.round, "The round's name, id or file")
      .default_text("every round");
  command.option("--top", options.top, "The most entries to show of a round", 1, 100'000);
  add_db_option(command, options.db);
  add_format_option(command, options.format, {"text", "json", "csv"});
  command.example("drop7 leaderboard list --round gauntlet-01");
  command.run([&options] { list(options); });
}

void define_remove(Command& command) {
  auto& options = command.state<Options>();
  add_ids_option(command, options).required();
  add_db_option(command, options.db);
  command.example("drop7 leaderboard remove 7 12");
  command.run([&options] {
    opened(options).remove(options.ids);
    print(fmt::format("Removed {}\n", fmt::join(options.ids, ", ")));
  });
}

void export_entries(const Options& options) {
  Leaderboard board = opened(options);
  std::vector<RankedGame> entries;
  entries.reserve(options.ids.size());
  for (const std::int64_t id : options.ids) entries.push_back(board.entry(id));
  if (options.ids.empty()) {
    for (const Ranking& ranking : rankings_of(board, options, INT64_MAX))
      entries.insert(entries.end(), ranking.entries.begin(), ranking.entries.end());
  }
  // An export of everything goes on without a secret round, which is refused if it is asked for.
  const auto is_secret = [](const RankedGame& entry) { return is_sealed(*entry.origin.round); };
  if (options.ids.empty() && options.round.empty()) {
    if (const std::size_t secret = std::erase_if(entries, is_secret))
      note(fmt::format("Left out: {} on a round that is still secret", counted(secret, "game")));
  }
  for (const RankedGame& entry : entries) require_unsealed(*entry.origin.round);
  if (entries.empty()) throw UserError("there are no entries to export");
  prepare_output_folder(options.out);
  for (const RankedGame& entry : entries) {
    const fs::path file = options.out / fmt::format("{}-{}.json", entry.origin.name(), entry.id);
    if (!write_unless_different(file, to_json(saved_game_node(entry))))
      throw UserError(file.string() +
                      " is there already, and is another game: choose another --out");
    print(file.string() + '\n');
  }
}

void define_export(Command& command) {
  auto& options = command.state<Options>();
  const Option ids = add_ids_option(command, options).default_text("all");
  command.option("--round", options.round, "In place of ids: every entry of this round")
      .excludes(ids);
  command.option("--out", options.out, "The folder for their files").value_name("DIR").required();
  add_db_option(command, options.db);
  command.example("drop7 leaderboard export 7 --out games");
  command.run([&options] { export_entries(options); });
}

void define_round(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Deals it as the gauntlets are dealt. It is not that seed's game, and reads no seed.");
  command.seed("--seed", options.seed, "The number from which the round is dealt").required();
  command.option("--name", options.name, "The round's name, from which its id is made")
      .default_text("by the seed");
  command.option("--out", options.out, "The round's file").value_name("FILE").required();
  add_overwrite_option(command, options.overwrite);
  command.example("drop7 leaderboard round --seed 2027 --name 'Spring cup' --out spring.json");
  command.run([&options] {
    ScriptedRound round = round_from_seed(options.seed.value());
    round.name = entry_text(options.name, "a name");
    if (round.name.empty()) round.name = "round-" + seed_text(*options.seed);
    round.id = id_for(round.name);
    const SharedRound gauntlet = round_called(round.id, gauntlets());
    if (gauntlet && !same_round(*gauntlet, round))
      throw UserError(in_quotes(round.name) + " is the name of a gauntlet: choose another");
    const OutputLock lock = lock_new_file(options.out, options.overwrite);
    write_file(options.out, to_json(round_node(round, options.seed)));
    print(fmt::format("The round {} is in {}\n", round.id, options.out.string()));
  });
}

const Subcommand kGroup(Activity::kPlay, "leaderboard",
                        "Rank people and policies on scripted rounds");
const Subcommand kList(Activity::kPlay, "leaderboard list", "Show the rankings", define_list);
const Subcommand kRemove(Activity::kPlay, "leaderboard remove", "Remove entries", define_remove);
const Subcommand kExport(Activity::kPlay, "leaderboard export", "Write entries as games' files",
                         define_export);
const Subcommand kRound(Activity::kPlay, "leaderboard round", "Make a round of your own",
                        define_round);

}  // namespace
}  // namespace drop7::leaderboard_command
