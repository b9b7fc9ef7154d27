#include "tools/cli/file_run.h"
#include "tools/cli/launch.h"
#include "tools/cli/shared_options.h"
#include "train/corpus/audit.h"
#include "train/corpus/maker.h"

namespace drop7::corpus_command {
namespace {

void print_audit(const fs::path& file) {
  CorpusAudit audit;
  const CorpusHeader header = read_corpus(file, [&](const SavedGame& game) { audit.add(game); });
  print("Seeds " + to_text(header.seeds) + ", played by\n" + header.recipe + audit.text());
}

struct MakeOptions {
  CorpusPlan plan;
  BlockOptions block;
  std::vector<std::string> players;
  fs::path out;
  bool overwrite = false;
  fs::path ledger;
};

void define_make(Command& command) {
  auto& options = command.state<MakeOptions>();
  options.block.add_to(command);
  command
      .option("--player", options.players,
              "A policy with its settings, and random= or share=; may be repeated")
      .default_text("the published mix");
  command.option("--out", options.out, "The new corpus (.d7c)").required();
  add_overwrite_option(command, options.overwrite);
  add_move_cap_option(command, options.plan.move_cap);
  const Option threads = add_threads_option(command, options.plan.threads);
  add_ledger_option(command, options.ledger);
  add_protected_seeds_option(command, options.plan.allow_protected_seeds);
  command.example("drop7 corpus make --seeds 0x0b000000:86784 --out runs/fair.d7c");
  command.example(
      "drop7 corpus make --seeds 0x0b100000:5000 --player 'value-direct random=0.05' --out v.d7c");
  command.runs_on_every_rank();
  command.run([&options, threads] {
    CorpusPlan& plan = options.plan;

    for (const std::string& text : options.players)
      plan.players.push_back(parse_corpus_player(text));
    if (plan.players.empty()) plan.players = published_players();
    spread_games(plan.threads, threads.given(), [&](const Cluster& cluster) {
      if (options.block.games && cluster.size() > 1)
        throw UserError("ranks need --seeds: `drop7 seeds --reserve N` gives fresh ones");
      FileRun run(cluster.is_leader() ? options.out : "", "corpus", options.overwrite);
      plan.seeds = run.seeds(options.block, options.ledger, "training");
      const MixedGames games = run.games(plan);
      if (!cluster.is_leader()) return games.follow(cluster);
      record_read(options.ledger, plan.seeds, "training", "a corpus");
      make_corpus(games, options.out, cluster);
      run.finish();
      print_audit(options.out);
    });
  });
}

void define_audit(Command& command) {
  auto& file = command.state<fs::path>();
  command.option("FILE", file, "A corpus (.d7c)").required();
  command.example("drop7 corpus audit runs/fair.d7c");
  command.run([&file] { print_audit(file); });
}

const Subcommand kGroup(Activity::kTrain, "corpus",
                        "Make and audit games for a survival network to learn from");
const Subcommand kMake(Activity::kTrain, "corpus make", "Play a mix of policies, with random moves",
                       define_make);
const Subcommand kAudit(Activity::kTrain, "corpus audit",
                        "Show the spread of labels and board fill", define_audit);

}  // namespace
}  // namespace drop7::corpus_command
