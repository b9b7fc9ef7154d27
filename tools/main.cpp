#include "tools/command.h"

namespace {

void define(drop7::Command& command) {
  command.example("drop7 play --policy best --seeds 0xa52f2580:8");
  command.example("drop7 screen --help");
}

const drop7::Subcommand kTrain("train", "Train an evaluator by self-play");

}  // namespace

int main(int argc, char** argv) {
  return drop7::run_program("drop7",
                            "Train Drop7 evaluators, search with them, and compare policies",
                            define, argc, argv);
}
