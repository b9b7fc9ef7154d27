#pragma once

// Outside D7P programs, written in the shell, that misbehave to order.

#include <filesystem>
#include <fstream>
#include <string>

#include "base/text/text.h"
#include "tests/support/program.h"

namespace drop7::testing {

// The policy name of a program that runs the shell command `on_go` for each `go`.
inline std::string engine_script(const std::string& on_go) {
  return "d7p:while read -r word rest; do case $word in d7p) echo d7pok;; isready) echo readyok;; "
         "go) " +
         on_go + ";; esac; done";
}

// Waits on a child whose process id it writes to `id_file`.
inline std::string hang_and_record(const std::filesystem::path& id_file) {
  return "sleep 100 & echo $! >" + shell_word(id_file.string()) + "; wait";
}

// False until that file is written. A process that only waits to be collected has ended.
inline bool has_ended(const std::filesystem::path& id_file) {
  std::string id;
  if (!(std::ifstream(id_file) >> id)) return false;
  std::string status;
  std::getline(std::ifstream("/proc/" + id + "/stat"), status);
  return !contains(status, "(sleep)") || contains(status, ") Z ");
}

}  // namespace drop7::testing
