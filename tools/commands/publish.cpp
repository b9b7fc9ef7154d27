// Showing a run to others: its page, a copy to share, and the check of such a copy.

#include "screen/records/publish.h"

#include <fmt/format.h>

#include "base/files/file.h"
#include "base/files/lock.h"
#include "base/runtime/host.h"
#include "screen/open_screen.h"
#include "study/replay.h"
#include "tools/cli/command.h"
#include "train/report.h"
#include "web/server/run_summary.h"

namespace drop7::publish_command {
namespace {

struct ReportOptions {
  std::vector<fs::path> folders;
  fs::path out;
  bool overwrite = false;
};

void write_report(const ReportOptions& options) {
  const bool several = options.folders.size() > 1;
  if (several && options.out.empty()) throw UserError("several runs need --out FILE.html");
  for (fs::path above = fs::weakly_canonical(fs::absolute(options.folders.front()));
       options.out.empty() && above.has_relative_path(); above = above.parent_path()) {
    if (fs::exists(above / kManifestFile) && fs::exists(above / kSumsFile))
      throw UserError("an archive may not change: name the page with --out FILE.html");
  }
  const Page page =
      several ? training_comparison(options.folders) : web::run_report(options.folders.front());
  const fs::path file = options.out.empty() ? options.folders.front() / kReportFile : options.out;
  const OutputLock lock = lock_new_file(file, options.overwrite || options.out.empty());
  write_file(file, page_file(page));
  print(file.string() + "\n");
}

void define_report(Command& command) {
  auto& options = command.state<ReportOptions>();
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

const Subcommand kReport(Activity::kKeep, "report",
                         "Write a run's page afresh, or compare training runs on one",
                         define_report);

struct PublishOptions {
  fs::path run;
  fs::path out;
  std::vector<std::string> exclude;
  bool dry_run = false;
};

void publish_run(const PublishOptions& options) {
  if (options.out.empty() && !options.dry_run)
    throw UserError("say where to publish with --out DIR");
  begin_work();
  const Publication done = publish(options.run, options.exclude, options.dry_run ? "" : options.out,
                                   models_outside(options.run));
  std::vector<std::vector<std::string>> rows;
  for (const auto& [path, bytes] : done.sizes) rows.push_back({byte_count_text(bytes), path});
  print(text_table(rows, "rl"));
  for (const std::string& line : done.notes) print(line + '\n');
  print(options.dry_run
            ? "A dry run: nothing was written.\n"
            : "Published. To check it: drop7 verify " + shell_word(options.out.string()) + '\n');
}

void define_publish(Command& command) {
  auto& options = command.state<PublishOptions>();
  command.option("RUN", options.run, "The folder of a screen, a training run, or several")
      .required();
  command.option("--out", options.out, "A new folder").value_name("DIR");
  command.option("--exclude", options.exclude, "Leave out what matches; may be repeated")
      .value_name("GLOB");
  command.flag("--dry-run", options.dry_run, "List the files and write nothing");
  command.example("drop7 publish runs/depth --out published/depth --exclude '*.html'");
  command.run([&options] { publish_run(options); });
}

const Subcommand kPublish(Activity::kKeep, "publish",
                          "Pack a run into a folder that others can verify", define_publish);

struct VerifyOptions {
  fs::path folder;
  std::optional<std::uint64_t> replay;
  int threads = 1;
};

void verify_folder(const VerifyOptions& options) {
  Verification verification = verify(options.folder, options.threads);
  if (options.replay && verification.faults.empty()) {
    for (const std::string& line :
         replay_screens(options.folder, *options.replay, options.threads, verification.faults))
      print(line + '\n');
  }
  if (!verification.faults.empty()) throw CommandFailed(join(verification.faults, "; "));
  for (const std::string& verdict : verification.verdicts) print(verdict + '\n');
  print(fmt::format("Verified. Files that match their digests: {}. Verdicts recomputed: {}.\n",
                    verification.files, verification.verdicts.size()));
}

void define_verify(Command& command) {
  auto& options = command.state<VerifyOptions>();
  command.option("FOLDER", options.folder, "An archive, or a finished screen's own").required();
  command.option("--replay", options.replay,
                 "Also play this many games of each arm again, from the models in the folder", 1,
                 kMaxScreenGames);
  add_threads_option(command, options.threads);
  command.example("drop7 verify published/depth --replay 4");
  command.run([&options] { verify_folder(options); });
}

const Subcommand kVerify(Activity::kKeep, "verify", "Check an archive, and recompute its verdicts",
                         define_verify);

}  // namespace
}  // namespace drop7::publish_command
