// The leaderboard's commands, but for `add`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/leaderboard/listing.h"
#include "base/runtime/progress.h"
#include "play/jobs/game_options.h"
#include "tools/cli/facts.h"
#include "tools/cli/shared_options.h"

namespace drop7::leaderboard_command {
namespace {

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
  return command.option("IDS", options.ids, "Of entries, as `list` shows them", 1, INT64_MAX);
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
  command.option("--round", options.round, "Its name, id or file").default_text("every round");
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
  command.option("--round", options.round, "Or those of this round").excludes(ids);
  command.option("--out", options.out, "The folder for their files").value_name("DIR").required();
  add_db_option(command, options.db);
  command.example("drop7 leaderboard export 7 --out games");
  command.run([&options] { export_entries(options); });
}

void define_round(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Deals it as the gauntlets are dealt. It is not that seed's game, and reads no seed.");
  command.seed("--seed", options.seed, "Any number").required();
  command.option("--name", options.name, "Which also gives its id").default_text("by the seed");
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
