#include "base/text/text.h"
#include "play/ledger/ledger.h"
#include "tools/cli/shared_options.h"

namespace drop7::seeds_command {
namespace {

struct Options {
  std::optional<std::uint64_t> reserve;
  LeaseRequest request{"training", ""};
  std::optional<SeedRange> touching;
  fs::path ledger;
};

void seeds(Options options) {
  Ledger ledger(options.ledger);
  if (options.reserve) {
    options.request.count = *options.reserve;
    return print(to_text(ledger.reserve(options.request).seeds) + '\n');
  }
  std::vector<std::vector<std::string>> rows = {
      {"lease", "seeds", "role", "state", "time", "purpose"}};
  for (const Lease& lease : ledger.leases()) {
    if (options.touching && !options.touching->overlaps(lease.seeds)) continue;
    rows.push_back({std::to_string(lease.id), to_text(lease.seeds), lease.role, lease.state,
                    lease.time, lease.purpose});
  }
  print(text_table(rows, "rlllll"));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  const Option reserve =
      command.option("--reserve", options.reserve,
                     "Set aside a fresh block this large, and print it", 1, UINT32_MAX);
  command
      .choice("--role", options.request.role, "Of that block; only one for a screen stays fresh",
              {"training", "validation", "tuning", "screen"})
      .needs(reserve);
  command.option("--purpose", options.request.purpose, "A note for that block").needs(reserve);
  add_seeds_option(command, options.touching, "List only the leases that touch these")
      .excludes(reserve);
  add_ledger_option(command, options.ledger);
  command.example("drop7 seeds --seeds 0xa52f2580:512");
  command.example("drop7 seeds --reserve 1000000 --role training");
  command.run([&options] { seeds(options); });
}

const Subcommand kEntry(Activity::kKeep, "seeds",
                        "Show who has read which seeds, or reserve a fresh block", define);

}  // namespace
}  // namespace drop7::seeds_command
