// The commands that make data to learn from: a corpus, labels, or NumPy arrays.

#include <fmt/format.h>

#include "tools/cli/command.h"
#include "tools/cli/launch.h"
#include "train/corpus/export.h"
#include "train/corpus/maker.h"
#include "train/labels/labeller.h"

namespace drop7::training_data_command {
namespace {

void print_audit(const CorpusSummary& corpus) {
  print("Seeds " + to_text(corpus.header.seeds) + ", played by\n" + corpus.header.recipe +
        corpus.audit.text());
}

void define_make(Command& command) {
  command.example("drop7 corpus make --seeds 0x0b000000:86784 --out runs/fair.d7c");
  command.example(
      "drop7 corpus make --seeds 0x0b100000:5000 --player 'value-direct random=0.05' --out v.d7c");
  spread_job(command, command.job<CorpusJob>(), make_corpus, print_audit);
}

void define_audit(Command& command) {
  auto& file = command.state<fs::path>();
  command.option("FILE", file, "A corpus (.d7c)").required();
  command.example("drop7 corpus audit runs/fair.d7c");
  command.run([&file] { print_audit(audit_corpus(file)); });
}

const Subcommand kGroup(Activity::kTrain, "corpus",
                        "Make and audit games for a survival network to learn from");
const Subcommand kMake(Activity::kTrain, "corpus make", "Play a mix of policies, with random moves",
                       define_make);
const Subcommand kAudit(Activity::kTrain, "corpus audit",
                        "Show the spread of labels and board fill", define_audit);

void define_label(Command& command) {
  command.describe(
      "The tree search plays the games, and every board that it expands is kept with its value and "
      "each next disc's luck, for `train value --labels`. Unless they are set, its optimism is "
      "1.5, and without --effort its price is 100. To end early, stop it and ask for fewer games.");
  command.example("drop7 label --games 1000 --out runs/first.d7l");
  command.example("drop7 label --seeds 0x44000000:1000 --weights runs/wide --out runs/second.d7l");
  auto& job = command.job<LabelJob>();
  spread_job(command, job, make_labels, [&job](const LabelSummary& file) {
    print(fmt::format("{}: {} from the seeds {}, by {}\n", job.out.string(),
                      counted(file.labels, "label"), to_text(file.seeds()),
                      file.source.labeller.name));
  });
}

const Subcommand kLabel(Activity::kTrain, "label",
                        "Store the tree search's values of boards, to learn from", define_label);

void define_export(Command& command) {
  auto& job = command.job<ExportJob>();
  command.describe("Writes arrays with a row a move, for numpy.load: about 160 bytes a move.");
  command.example(
      "drop7 export --policy value-direct --seeds 0x02000000:1000 --random 0.1 --out games.npz");
  command.example("drop7 export --corpus runs/fair.d7c --out fair.npz");
  command.run([&job] {
    const Exported done = export_games(job);
    print(fmt::format(
        "{} from {} in {}\n", counted(done.moves, "move"),
        job.one.given() ? counted(done.games, "game") : "the seeds " + done.source.seeds,
        job.out.string()));
  });
}

const Subcommand kExport(Activity::kTrain, "export", "Write games as NumPy arrays", define_export);

}  // namespace
}  // namespace drop7::training_data_command
