#pragma once

#include <stdexcept>

namespace drop7 {

// By default SIGINT and SIGTERM end the process at once. A command that has something to save calls
// this, and then polls. A second signal still ends the process.
void catch_interrupts();

// Cheap and thread-safe.
bool interrupt_requested();

// Thrown once the work is saved. The programs print the message and exit 128 + the signal.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The signal that was caught, or 0.
int interrupt_signal();

// Makes a closed pipe or a file-size limit fail the write instead of ending the process.
void report_failed_writes();

}  // namespace drop7
