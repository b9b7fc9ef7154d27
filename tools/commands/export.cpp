#include "train/corpus/export.h"

#include <fmt/format.h>

#include "tools/cli/command.h"

namespace drop7::export_command {
namespace {

void define(Command& command) {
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

const Subcommand kEntry(Activity::kTrain, "export", "Write games as NumPy arrays", define);

}  // namespace
}  // namespace drop7::export_command
