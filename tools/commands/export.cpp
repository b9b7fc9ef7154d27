#include "train/corpus/export.h"

#include <fmt/format.h>

#include "base/runtime/host.h"
#include "base/text/text.h"
#include "play/ledger/ledger.h"
#include "tools/cli/command.h"
#include "tools/cli/file_run.h"
#include "tools/cli/game_options.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"
#include "train/corpus/maker.h"

namespace drop7::export_command {
namespace {

struct Options {
  CorpusPlayer player{.policy = {"none"}};
  CorpusPlan plan{.players = {}, .seeds = {}, .keep_values = true};
  BlockOptions block;
  GameOptions one;
  fs::path corpus;
  fs::path out;
  bool overwrite = false;
  fs::path ledger;
};

// For the file's comment.
struct Source {
  std::string seeds;
  std::string players;

  explicit Source(const CorpusHeader& header)
      : seeds(to_text(header.seeds)), players(header.recipe) {}
  Source() = default;
};

Source add_games(ExportFile& file, const Options& options, bool has_policy) {
  if (options.one.files.empty() && !has_policy)
    throw UserError("say who plays that game: --policy");
  const auto policy = has_policy ? make_policy(options.player.policy) : nullptr;
  const bool allowed = options.plan.allow_protected_seeds;
  Source source;
  for (SavedGame& game : options.one.games()) {
    record_game_read(game.origin, allowed, options.ledger, "training", "an export");
    if (policy)
      game = game_by(*policy, game.origin,
                     {.move_cap = options.plan.move_cap,
                      .allow_protected_seeds = allowed,
                      .keep_values = true});
    file.add(game);
    source.seeds += (source.seeds.empty() ? "" : " ") + game.origin.name();
    source.players += (source.players.empty() ? "" : "\n") + game.player.name;
  }
  return source;
}

CorpusHeader play_into(ExportFile& file, Options& options, FileRun& run) {
  options.plan.players = {options.player};
  options.plan.seeds = run.seeds(options.block, options.ledger, "training");
  const MixedGames games = run.games(options.plan);
  record_read(options.ledger, options.plan.seeds, "training", "an export");
  games.play([&](const SavedGame& game, const PolicyInfo& /*player*/) { file.add(game); });
  return games.header();
}

CorpusHeader copy_into(ExportFile& file, const Options& options) {
  CorpusHeader header = read_corpus(options.corpus, [&](const SavedGame& game) {
    if (stop_requested()) throw Interrupted("interrupted; nothing was written");
    require_playable({game.seed(), 1}, options.plan.allow_protected_seeds);
    file.add(game);
  });
  record_read(options.ledger, header.seeds, "training", "an export of a corpus");
  return header;
}

void write_export(Options& options, bool has_policy) {
  if (!options.block.given() && options.corpus.empty() && !options.one.given())
    throw UserError(
        "say which games: --policy POLICY --seeds START:COUNT, --game FILE or --corpus FILE");
  if (!has_policy && has_settings(options.player.policy))
    throw UserError("a policy's settings need --policy");
  FileRun run(options.out, "export", options.overwrite);
  ExportFile file(options.out);
  const Source source = options.one.given()
                            ? add_games(file, options, has_policy)
                            : Source(options.block.given() ? play_into(file, options, run)
                                                           : copy_into(file, options));
  file.commit(source.seeds, source.players);
  run.finish();
  print(
      fmt::format("{} from {} in {}\n", counted(file.rows(), "move"),
                  options.one.given() ? counted(file.games(), "game") : "the seeds " + source.seeds,
                  options.out.string()));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe("Writes arrays with a row a move, for numpy.load: about 160 bytes a move.");
  const Option policy = add_policy_options(command, options.player.policy).default_text("");
  const std::vector<Option> block = options.block.add_to(command);
  const GameOptions::Added one = options.one.add_to(command);
  for (const Option& option : block) one.exclude(option).needs(policy);
  one.exclude(command.option("--random", options.player.random,
                             "The share of moves to play at random", 0, 1))
      .needs(policy);
  add_move_cap_option(command, options.plan.move_cap).needs(policy);
  const Option files =
      options.one.add_files(command, one, "Take a game's file instead; may be repeated")
          .excludes(policy);
  one.exclude(command.option("--corpus", options.corpus, "Take a corpus's games instead"))
      .value_name("FILE")
      .excludes(policy)
      .excludes(files);
  command.option("--out", options.out, "The new file (.npz)").value_name("FILE").required();
  add_overwrite_option(command, options.overwrite);
  add_threads_option(command, options.plan.threads);
  add_ledger_option(command, options.ledger).excludes(one.round);
  add_protected_seeds_option(command, options.plan.allow_protected_seeds).excludes(one.round);
  command.example(
      "drop7 export --policy value-direct --seeds 0x02000000:1000 --random 0.1 --out games.npz");
  command.example("drop7 export --corpus runs/fair.d7c --out fair.npz");
  command.run([&options, policy] { write_export(options, policy.given()); });
}

const Subcommand kEntry(Activity::kTrain, "export", "Write games as NumPy arrays", define);

}  // namespace
}  // namespace drop7::export_command
