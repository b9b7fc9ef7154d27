#include <fmt/format.h>

#include "gates/suite.h"
#include "search/model_file.h"
#include "tools/cli/command.h"

namespace drop7::check_command {
namespace {

void check(const fs::path& weights) {
  const Gates gates = weights.empty() ? all_gates() : gates_for_file(model_file(weights));
  int failed = 0;
  for (const Gate& gate : gates) {
    const GateResult result = run_gate(gate);
    print(to_text(result) + "\n");
    failed += result.passed ? 0 : 1;
  }
  if (failed > 0) throw CheckFailed(fmt::format("{} of {} checks failed", failed, gates.size()));
}

void define(Command& command) {
  auto& weights = command.state<fs::path>();
  command.describe(
      "Compares the fast code with plain definitions, and checks what every policy must keep to. "
      "Prints a line for each check, and exits 1 if any fails.");
  command.option("--weights", weights, "Check this model or fair weights file").value_name("FILE");
  command.example("drop7 check");
  command.example("drop7 check --weights runs/base/final.d7t");
  command.run([&weights] { check(weights); });
}

const Subcommand kEntry(Activity::kCheck, "check", "Check the simulator, the searches and a model",
                        define);

}  // namespace
}  // namespace drop7::check_command
