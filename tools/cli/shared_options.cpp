#include "tools/cli/shared_options.h"

#include "base/runtime/machine.h"

namespace drop7 {

Option add_threads_option(Command& command, int& threads) {
  threads = default_threads();
  return command.option("--threads", threads, "Threads to use", 1, kMaxThreads)
      .default_text("the cores available");
}

Option add_format_option(Command& command, std::string& format,
                         const std::vector<std::string>& formats) {
  format = formats.front();
  return command.choice("--format", format, "The form of the output", formats);
}

Option add_protected_seeds_option(Command& command, bool& allowed) {
  return command.flag("--allow-protected-seeds", allowed,
                      "Play the published project's protected cohorts, 0x7d…… and 0xd7……");
}

Option add_overwrite_option(Command& command, bool& overwrite) {
  return command.flag("--overwrite,--force", overwrite,
                      "Replace that file, or unfinished work on it with other settings");
}

OutputLock lock_new_file(const std::filesystem::path& file, bool overwrite) {
  return lock_output_file(file, overwrite,
                          ": add --overwrite (or --force), or choose another --out");
}

}  // namespace drop7
