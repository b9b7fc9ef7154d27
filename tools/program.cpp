#include "tools/program.h"

#include "tools/cli/command.h"
#include "tools/cli/policy_options.h"

namespace drop7 {
namespace {

void define(Command& command) {
  command.example("drop7 play --policy best --seeds 0xa52f2580:8");
  command.example("drop7 help screen");
  command.example("drop7 help policies");
  command.topic("policies", policy_help);
}

const Subcommand kTrain(Activity::kTrain, "train", "Train an evaluator by self-play");

}  // namespace

int drop7_main(int argc, char** argv) {
  return run_program("drop7", "Train Drop7 evaluators, search with them, and compare policies",
                     define, argc, argv);
}

}  // namespace drop7
