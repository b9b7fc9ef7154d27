#include "screen/report.h"

#include "base/files/file.h"
#include "base/files/lock.h"
#include "screen/records/run_files.h"
#include "tools/cli/command.h"
#include "tools/cli/shared_options.h"
#include "train/progress_log.h"
#include "train/report.h"

namespace drop7::report_command {
namespace {

struct Options {
  std::vector<fs::path> folders;
  fs::path out;
  bool overwrite = false;
};

Page report_of(const fs::path& folder) {
  if (fs::exists(folder / kProgressLogName)) return training_report(folder);
  if (!holds_finished_screen(folder))
    throw UserError(folder.string() + " holds neither a training run nor a finished screen");
  const Run run = parse_run(read_run_files(folder));
  return screen_report(run, analyse(run));
}

void write_report(const Options& options) {
  const bool several = options.folders.size() > 1;
  if (several && options.out.empty()) throw UserError("several runs need --out FILE.html");
  const Page page =
      several ? training_comparison(options.folders) : report_of(options.folders.front());
  const fs::path file = options.out.empty() ? options.folders.front() / kReportFile : options.out;
  const OutputLock lock = lock_new_file(file, options.overwrite || options.out.empty());
  write_file(file, page_file(page));
  print(file.string() + "\n");
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command
      .option("DIR", options.folders,
              "Training runs, even ones still going, or one finished screen")
      .required();
  const Option out = command.option("--out", options.out, "The page to write")
                         .value_name("FILE")
                         .default_text("DIR/report.html");
  add_overwrite_option(command, options.overwrite).needs(out);
  command.example("drop7 report runs/base");
  command.example("drop7 report runs/narrow runs/wide --out widths.html");
  command.run([&options] { write_report(options); });
}

const Subcommand kEntry(Activity::kKeep, "report",
                        "Write a run's page afresh, or compare training runs on one", define);

}  // namespace
}  // namespace drop7::report_command
