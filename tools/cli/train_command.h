// What the `train` commands have in common.
#pragma once

#include "tools/cli/shared_options.h"
#include "train/training.h"

namespace drop7 {

// Adds --format, and makes `train` the command's action. By then the job has what its settings file
// gives.
template <class Job>
void run_trainer(Command& command, Job& job, void (*train)(Job& job, const std::string& format)) {
  job.command = typed_command();
  auto& format = command.state<std::string>();
  add_format_option(command, format, {"text", "json"});
  command.run([&command, &job, &format, train] {
    if (!job.settings.empty() && !fs::is_directory(job.settings)) {
      Fields fields(job);
      const Node from_file = inherit_file(fields, std::exchange(job.settings, {}));
      if (!command.is_given("format")) command.read(Node::table({{"format", from_file}}));
    }
    train(job, format);
  });
}

// Prints a summary. For a run that has not finished, it may then throw Paused or Interrupted.
void report_training(const TrainingJob& job, const RunResult& result, const std::string& format);

}  // namespace drop7
