// How the program that calls the library stops it and hears from it. The library catches no signal
// and writes to no standard stream.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string_view>

namespace drop7 {

// How far a piece of work has come. The texts last only as long as the call that brings them.
struct Progress {
  std::string_view label;  // like "Screening"
  std::uint64_t done = 0;
  std::uint64_t total = 0;
  std::string_view unit{};    // like "games"; empty if only the share done means anything
  std::string_view detail{};  // may be empty
  double seconds = 0;         // since the work began
  std::optional<double> seconds_left{};
};

// Called from any of the library's threads, several at once. No member may throw.
class ProgressSink {
 public:
  virtual ~ProgressSink() = default;

  // One line that a person should see, without its newline.
  virtual void note(std::string_view /*line*/) {}
  // At most four times a second for each piece of work, and never for one that ends sooner.
  virtual void progress(const Progress& /*progress*/) {}
  virtual void progress_ended() {}
};

// The default never stops a call, and hears nothing.
struct Host {
  std::stop_token stop{};
  ProgressSink* sink = nullptr;
  // Called when a job is about to have work to save. Until then the host may simply end it.
  void (*before_work)() = nullptr;
};

// Thrown by a call that was stopped, once its work is saved. The library stays usable.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Thrown by a job that paused of itself, with its work saved. The program exits 75.
class Paused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// While this lives, `host` holds for the calls that this thread makes, and on the threads that work
// for them. That is how it reaches a search, since a Policy is handed nothing but a position.
class HostScope {
 public:
  explicit HostScope(Host host);
  HostScope(HostScope&&) = delete;
  ~HostScope();

 private:
  Host host_;
  const Host* outer_;
};

// Of this thread's innermost HostScope. Both are cheap.
const Host& current_host();
bool stop_requested();

// Tells the host that from now on the job should be stopped through the token.
void begin_work();

}  // namespace drop7
