#include <fmt/format.h>

#include "screen/records/publish.h"
#include "tools/cli/shared_options.h"

namespace drop7::verify_command {
namespace {

struct Options {
  fs::path folder;
  int threads = 1;
};

void verify_folder(const Options& options) {
  const Verification verification = verify(options.folder, options.threads);
  if (!verification.faults.empty()) throw CheckFailed(join(verification.faults, "; "));
  for (const std::string& verdict : verification.verdicts) print(verdict + '\n');
  print(fmt::format("Verified. Files that match their digests: {}. Verdicts recomputed: {}.\n",
                    verification.files, verification.verdicts.size()));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.option("FOLDER", options.folder, "A published folder, or a finished screen's own")
      .required();
  add_threads_option(command, options.threads);
  command.example("drop7 verify published/depth");
  command.run([&options] { verify_folder(options); });
}

const Subcommand kEntry(Activity::kKeep, "verify",
                        "Check a published folder, and recompute its verdicts", define);

}  // namespace
}  // namespace drop7::verify_command
