#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/temp_folder.h"

namespace drop7::testing {

struct Outcome {
  int status = 0;  // the exit code, or 128 + the signal that ended it
  std::string out;
  std::string err;

  // Exit 2, no results, and one line that holds `cause`.
  bool refused(const std::string& cause) const;
};

// The path of a built program, like "drop7".
std::string program_path(const std::string& name);

// A running program, killed if it is not waited for. The first word is a built program or one on
// the PATH. It runs in `home`, which is also its HOME, so its seed ledger is private.
class Process {
 public:
  Process(const TempFolder& home, const std::vector<std::string>& words,
          const std::string& input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  Outcome wait();

 private:
  TempFolder streams_;
  pid_t id_ = 0;
};

Outcome run(const TempFolder& home, const std::vector<std::string>& words,
            const std::string& input = "");
// In a home of its own.
Outcome run(const std::vector<std::string>& words, const std::string& input = "");

// What starts so many ranks on this machine.
std::vector<std::string> mpirun_words(int ranks);

// Polls for up to a minute, and says whether the condition came true.
bool eventually(const std::function<bool()>& condition);

}  // namespace drop7::testing
