#include "train/corpus/export.h"

#include <fmt/format.h>

#include "base/runtime/host.h"
#include "base/text/text.h"
#include "play/ledger/ledger.h"
#include "tools/cli/command.h"
#include "tools/cli/file_run.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"
#include "train/corpus/maker.h"

namespace drop7::export_command {
namespace {

struct Options {
  CorpusPlayer player{.policy = {"none"}};
  CorpusPlan plan{.players = {}, .seeds = {}, .keep_values = true};
  BlockOptions block;
  fs::path corpus;
  fs::path out;
  bool overwrite = false;
  fs::path ledger;
};

CorpusHeader play_into(ExportFile& file, Options& options, FileRun& run) {
  options.plan.players = {options.player};
  options.plan.seeds = run.seeds(options.block, options.ledger, "training");
  const MixedGames games = run.games(options.plan);
  record_read(options.ledger, options.plan.seeds, "training", "an export");
  games.play([&](const GameMoves& game, const PolicyInfo& /*player*/) { file.add(game); });
  return games.header();
}

CorpusHeader copy_into(ExportFile& file, const Options& options) {
  CorpusHeader header = read_corpus(options.corpus, [&](const GameMoves& game) {
    if (stop_requested()) throw Interrupted("interrupted; nothing was written");
    require_playable({game.seed, 1}, options.plan.allow_protected_seeds);
    file.add(game);
  });
  record_read(options.ledger, header.seeds, "training", "an export of a corpus");
  return header;
}

void write_export(Options& options) {
  if (!options.block.given() && options.corpus.empty())
    throw UserError("say which games: --policy POLICY --seeds START:COUNT, or --corpus FILE");
  if (!options.corpus.empty() && has_settings(options.player.policy))
    throw UserError("a policy's settings need --policy");
  FileRun run(options.out, "export", options.overwrite);
  ExportFile file(options.out);
  const CorpusHeader source =
      options.block.given() ? play_into(file, options, run) : copy_into(file, options);
  file.commit(source);
  run.finish();
  print(fmt::format("{} from the seeds {} in {}\n", counted(file.rows(), "move"),
                    to_text(source.seeds), options.out.string()));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe("Writes arrays with a row a move, for numpy.load: about 160 bytes a move.");
  const Option policy = add_policy_options(command, options.player.policy).default_text("");
  for (const Option& option : options.block.add_to(command)) option.needs(policy);
  command.option("--random", options.player.random, "The share of moves to play at random", 0, 1)
      .needs(policy);
  add_move_cap_option(command, options.plan.move_cap).needs(policy);
  command.option("--corpus", options.corpus, "Take a corpus's games instead")
      .value_name("FILE")
      .excludes(policy);
  command.option("--out", options.out, "The new file (.npz)").value_name("FILE").required();
  add_overwrite_option(command, options.overwrite);
  add_threads_option(command, options.plan.threads);
  add_ledger_option(command, options.ledger);
  add_protected_seeds_option(command, options.plan.allow_protected_seeds);
  command.example(
      "drop7 export --policy value-direct --seeds 0x02000000:1000 --random 0.1 --out games.npz");
  command.example("drop7 export --corpus runs/fair.d7c --out fair.npz");
  command.run([&options] { write_export(options); });
}

const Subcommand kEntry(Activity::kTrain, "export", "Write games as NumPy arrays", define);

}  // namespace
}  // namespace drop7::export_command
