#include "tools/cli/shared_options.h"

#include "base/runtime/machine.h"
#include "play/forfeit.h"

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

void check_no_forfeits(std::string_view player, std::span<const GameRecord> games) {
  try {
    require_no_forfeits(player, games);
  } catch (const Forfeited& forfeit) {
    throw CheckFailed(forfeit.what());
  }
}

}  // namespace drop7
