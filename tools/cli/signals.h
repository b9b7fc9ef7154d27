// The signals of a running command.
#pragma once

#include <csignal>
#include <functional>
#include <map>
#include <stop_token>

namespace drop7 {

// One lives for as long as a command runs, and then puts the handlers back as it found them. Under
// it a closed pipe or a file-size limit fails the write instead of ending the process.
class Signals {
 public:
  Signals();
  Signals(Signals&&) = delete;
  ~Signals();

  std::stop_token stop_token() const { return stop_.get_token(); }
  // The signal that asked for the stop, or 0.
  int caught() const;

 private:
  std::stop_source stop_;
  std::map<int, struct sigaction> before_;
  std::stop_callback<std::function<void()>> on_outer_stop_;
};

// By default a signal ends the process at once. A command that has something to save calls this,
// and from then on SIGINT, SIGTERM, SIGHUP and a batch queue's warnings stop it through the token.
// A second SIGINT or SIGTERM still ends it.
void catch_interrupts();

// The signal that has stopped this process, or 0; and stopping as if one had come.
int caught_signal();
void pass_on_signal(int number);

// Whether the command runs within another program, which can stop it.
bool has_outer_host();

}  // namespace drop7
