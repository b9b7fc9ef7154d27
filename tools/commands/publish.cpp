#include "screen/records/publish.h"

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
  catch_interrupts();
  const Publication done =
      publish(options.run, options.exclude, options.dry_run ? "" : options.out);
  std::vector<std::vector<std::string>> rows;
  for (const auto& [path, bytes] : done.sizes) rows.push_back({byte_count_text(bytes), path});
  print(text_table(rows, "rl"));
  for (const std::string& line : done.notes) print(line + '\n');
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
