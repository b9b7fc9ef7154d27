#include "base/runtime/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/text/text.h"

namespace drop7 {
namespace {

constexpr double kRedrawSeconds = 0.25;
constexpr double kFirstPlainSeconds = 10;
constexpr double kLongestSilenceSeconds = 300;

bool on_terminal() {
  static const bool terminal = [] {
    const char* kind = std::getenv("TERM");
    return ::isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
  }();
  return terminal;
}

// Replaces whatever meter is showing. Work goes on even if nobody can read about it.
void overwrite(std::string_view text, bool is_meter) {
  static std::mutex mutex;
  static bool meter_showing = false;
  const std::lock_guard lock(mutex);
  const std::string output = fmt::format("{}{}", meter_showing ? "\r\x1b[K" : "", text);
  std::fwrite(output.data(), 1, output.size(), stderr);
  meter_showing = is_meter;
}

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void note(std::string_view line) { overwrite(fmt::format("{}\n", line), false); }

ProgressMeter::ProgressMeter(std::string label, std::uint64_t total, std::string unit,
                             std::uint64_t done)
    : label_(std::move(label)),
      unit_(std::move(unit)),
      total_(total),
      done_at_start_(done),
      done_(done),
      due_seconds_(on_terminal() ? kRedrawSeconds : kFirstPlainSeconds) {}

ProgressMeter::~ProgressMeter() { overwrite("", false); }

void ProgressMeter::advance(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  done_ += count;
  done_seconds_ = stopwatch_.seconds();
  show_if_due();
}

void ProgressMeter::update(std::uint64_t done, std::string_view detail) {
  const std::lock_guard lock(mutex_);
  if (done != done_) done_seconds_ = stopwatch_.seconds();
  done_ = done;
  detail_ = detail;
  show_if_due();
}

void ProgressMeter::estimate_left(double multiple) {
  const std::lock_guard lock(mutex_);
  multiple_left_ = multiple;
}

void ProgressMeter::show_if_due() {
  const double seconds = stopwatch_.seconds();
  if (seconds < due_seconds_) return;
  const double total = std::max<double>(total_, 1);
  const double done = std::min<double>(done_, total);
  std::string line = fmt::format("{}: {}%", label_, static_cast<int>(100 * done / total));
  if (!unit_.empty())
    line += fmt::format(", {} of {} {}", with_commas(done), with_commas(total), unit_);
  if (done > done_at_start_ && done < total) {
    const double multiple =
        multiple_left_ > 0 ? multiple_left_ : (total - done) / (done - done_at_start_);
    // Work that is reported seldom must not seem to slow down between reports.
    const double left = done_seconds_ * multiple - (seconds - done_seconds_);
    if (left > 0) line += fmt::format(", {} left", duration_text(left));
  }
  if (!detail_.empty()) line += ", " + detail_;
  if (on_terminal()) {
    overwrite(line.substr(0, terminal_width() - 1), true);
    due_seconds_ = seconds + kRedrawSeconds;
  } else {
    note(line);
    due_seconds_ = seconds + std::clamp(seconds / 4, kFirstPlainSeconds, kLongestSilenceSeconds);
  }
}

}  // namespace drop7
