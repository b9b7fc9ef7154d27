#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "search/policy.h"

namespace drop7 {

// Notes and progress on standard error. On a terminal, progress is one line that is redrawn; when
// redirected, it is a plain line now and then.
class TerminalSink final : public ProgressSink {
 public:
  using Write = std::function<void(std::string_view)>;

  TerminalSink();
  // For another stream. `write` may not throw.
  TerminalSink(Write write, bool is_terminal)
      : write_(std::move(write)), is_terminal_(is_terminal) {}

  void note(std::string_view line) override;
  void progress(const Progress& progress) override;
  void progress_ended() override;

 private:
  void overwrite(std::string_view text, bool is_meter);

  Write write_;
  bool is_terminal_;
  std::mutex mutex_;
  bool meter_showing_ = false;
  Stopwatch since_plain_line_;
};

// The next line of standard input, without its newline and without whatever lies past `longest`
// bytes. Nothing at the end. Throws UserError if reading fails, or Interrupted.
std::optional<std::string> read_input_line(std::size_t longest);

// The board for a terminal, with the column numbers below it and the next disc and rise beside it.
// A solid cover is #, a cracked one %. If it may, in colour where standard output is a terminal and
// NO_COLOR is not set.
std::string drawn_position(const Position& position, bool may_colour = true);

// A table of each column's value, with the choice marked.
std::string drawn_decision(const Decision& decision);

}  // namespace drop7
