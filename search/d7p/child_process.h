#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "base/files/file.h"
#include "base/runtime/progress.h"

namespace drop7 {

// The program ended, hung or wrote something unreadable. The message says which, like "ended".
class ChildFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A shell command that we talk to in lines; its standard error is ours. It runs in a process group
// of its own, which is killed when this is destroyed or when our process dies, however it dies.
class ChildProcess {
 public:
  // Counts only the time in which our process runs, so that suspending it times nothing out.
  class Deadline {
   public:
    explicit Deadline(double seconds) : left_(seconds) {}
    // Ask often: a long gap between two calls is taken for a suspension.
    bool has_passed();

   private:
    double left_;
    Stopwatch since_asked_;
  };

  // Throws UserError.
  explicit ChildProcess(const std::string& command);

  // Both throw ChildFailed. Neither waits past a deadline, or through an interrupt.
  void send(std::string_view lines);
  std::string read_line(Deadline& deadline);

  // False in a forked copy of the process that started it, which must leave it alone.
  bool is_ours() const { return program_.parent == ::getpid(); }

  // Ends its input after these lines, and gives it until the deadline to leave.
  void part(std::string_view lines, Deadline& deadline) noexcept;

 private:
  // Kills the process's group, and collects the process.
  struct Member {
    Member() = default;
    Member(Member&&) = delete;
    ~Member();

    pid_t id = 0;
    pid_t group = 0;
    pid_t parent = ::getpid();
  };

  Descriptor lifeline_;
  Descriptor input_;
  Descriptor input_reader_;  // kept open so that writing to a dead program raises no SIGPIPE
  Descriptor output_;
  Member guardian_;
  Member program_;
  std::string unread_;
};

}  // namespace drop7
