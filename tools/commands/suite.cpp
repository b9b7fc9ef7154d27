#include "analysis/suite.h"

#include <fmt/format.h>

#include "base/text/text.h"
#include "tools/cli/file_run.h"
#include "tools/cli/shared_options.h"
#include "train/corpus/maker.h"

namespace drop7::suite_command {
namespace {

struct Options {
  CorpusPlan plan;
  BlockOptions block;
  std::vector<std::string> players;
  int one_in = 16;
  bool relabel = false;
  fs::path from;
  std::optional<std::uint64_t> positions;
  JudgeOptions judge;
  std::uint32_t draw = 1;
  fs::path out;
  bool overwrite = false;
  fs::path ledger;
};

// Strong players' games are longer, so they give two positions in three.
const std::vector<std::string> kUsualPlayers = {"value-selective effort=quick share=8",
                                                "value-direct share=3", "fair-d3s7 share=2",
                                                "fair-d2s7 share=3", "fair-d1s7 share=4"};

MixedGames planned_games(Options& options, FileRun& run) {
  if (!options.block.given())
    throw UserError(
        "say where the positions come from: --seeds START:COUNT, --games N or --relabel");
  options.plan.seeds = run.seeds(options.block, options.ledger, "play");
  for (const std::string& text : options.players.empty() ? kUsualPlayers : options.players)
    options.plan.players.push_back(parse_corpus_player(text));
  return run.games(options.plan);
}

std::vector<SuitePosition> played_positions(const MixedGames& games, const Options& options) {
  record_read(options.ledger, options.plan.seeds, "play", "a suite");
  std::vector<SuitePosition> positions;
  games.play([&](const SavedGame& game, const PolicyInfo& player) {
    for (SuitePosition& row : sample_game(game, player.name, options.one_in))
      positions.push_back(std::move(row));
  });
  if (positions.empty())
    throw UserError("these games gave no position: play more, or lower --one-in");
  return positions;
}

void make(Options& options) {
  FileRun run(options.out, "suite", options.overwrite);
  const LoadedLeaf judge = run.judge(options.judge.spec);
  Memo& labels = run.figures(judge, Node::table({{"draw", options.draw}}));
  Suite suite = options.relabel
                    ? read_suite(options.from, Labels::kIgnored)
                    : Suite{{}, {}, played_positions(planned_games(options, run), options)};
  std::vector<SuitePosition>& positions = suite.positions;
  positions.resize(std::min(positions.size(), options.positions.value_or(SIZE_MAX)));
  label_positions(positions, judge, options.draw, options.plan.threads, labels);
  write_suite(options.out, suite);
  run.finish();
  print(fmt::format("{} in {}\n", counted(positions.size(), "model-labelled position"),
                    options.out.string()));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe(
      "Samples positions from games, and has the judge value each column deeply. For `drop7 "
      "regret`.");
  const std::vector<Option> block = options.block.add_to(command);
  const Option relabel =
      command
          .flag("--relabel", options.relabel, "Take a suite's positions instead, labelled or not")
          .excludes(block[0])
          .excludes(block[1]);
  command.option("--player", options.players, "As for `corpus make`; may be repeated")
      .default_text("five, from weak to strong")
      .excludes(relabel);
  command.option("--one-in", options.one_in, "Keep one position in this many", 1, 10'000)
      .excludes(relabel);
  add_suite_option(command, options.from).needs(relabel);
  command.option("--positions", options.positions, "Keep only the first so many", 1, UINT32_MAX);
  options.judge.add_to(command);
  command.option("--draw", options.draw, "Which random numbers the labels use", 0, UINT32_MAX);
  command.option("--out", options.out, "The new suite: .csv or .csv.zst")
      .value_name("FILE")
      .required();
  add_overwrite_option(command, options.overwrite);
  add_threads_option(command, options.plan.threads);
  add_ledger_option(command, options.ledger).excludes(relabel);
  command.example("drop7 suite --seeds 0x01000000:200 --out mine.csv");
  command.example(
      "drop7 suite --relabel --positions 1000 --judge-weights mine.d7n --out relabelled.csv");
  command.run([&options] { make(options); });
}

const Subcommand kEntry(Activity::kStudy, "suite", "Make a suite of model-labelled positions",
                        define);

}  // namespace
}  // namespace drop7::suite_command
