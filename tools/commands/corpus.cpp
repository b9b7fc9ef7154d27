#include "tools/cli/launch.h"
#include "train/corpus/maker.h"

namespace drop7::corpus_command {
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

}  // namespace
}  // namespace drop7::corpus_command
