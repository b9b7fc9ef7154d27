#include "screen/records/publish.h"

#include "base/text/text.h"
#include "drop7/error.h"
#include "tools/cli/command.h"
#include "tools/cli/signals.h"

namespace drop7::publish_command {
namespace {

struct Options {
  fs::path run;
  fs::path out;
  std::vector<std::string> exclude;
  bool dry_run = false;
};

void publish_run(const Options& options) {
  if (options.out.empty() && !options.dry_run)
    throw UserError("say where to publish with --out DIR");
  std::vector<PublishedFile> files = files_to_publish(options.run, options.exclude);
  catch_interrupts();
  if (!options.dry_run) files = publish(options.run, files, options.out);
  std::vector<std::vector<std::string>> rows;
  rows.reserve(files.size());
  for (const PublishedFile& file : files)
    rows.push_back({byte_count_text(file.bytes), file.stored_path()});
  print(text_table(rows, "rl"));
  print(options.dry_run
            ? "A dry run: nothing was written.\n"
            : "Published. To check it: drop7 verify " + shell_word(options.out.string()) + '\n');
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.option("RUN", options.run, "The folder of a screen, a training run, or several")
      .required();
  command.option("--out", options.out, "A new folder").value_name("DIR");
  command.option("--exclude", options.exclude, "Leave out what matches; may be repeated")
      .value_name("GLOB");
  command.flag("--dry-run", options.dry_run, "List the files and write nothing");
  command.example("drop7 publish runs/depth --out published/depth --exclude '*.html'");
  command.run([&options] { publish_run(options); });
}

const Subcommand kEntry(Activity::kKeep, "publish",
                        "Pack a run into a folder that others can verify", define);

}  // namespace
}  // namespace drop7::publish_command
