#include "base/files/file.h"
#include "records/run_files.h"
#include "report/screen.h"
#include "report/training.h"
#include "tools/cli/command.h"
#include "train/progress_log.h"

namespace drop7 {
namespace {

std::filesystem::path write_report(const std::filesystem::path& folder) {
  if (std::filesystem::exists(folder / kProgressLogName)) return write_training_report(folder);
  if (!holds_finished_screen(folder)) {
    throw UserError(folder.string() + " holds neither a training run nor a finished screen");
  }
  const Run run = parse_run(read_run_files(folder));
  write_file(folder / kReportFile, screen_report(run, analyse(run)));
  return folder / kReportFile;
}

void define(Command& command) {
  auto& folder = command.state<std::filesystem::path>();
  command.option("DIR", folder, "A training run, even one still going, or a finished screen")
      .required();
  command.example("drop7 report runs/base");
  command.run([&folder] { print(write_report(folder).string() + "\n"); });
}

const Subcommand kEntry("report", "Write a run's report.html afresh", define);

}  // namespace
}  // namespace drop7
