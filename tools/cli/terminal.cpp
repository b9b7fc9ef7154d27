#include "tools/cli/terminal.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/files/file.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

constexpr double kShortestSilenceSeconds = 10;
constexpr double kLongestSilenceSeconds = 300;

bool on_terminal() {
  const char* kind = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// Or EOF. It heeds a host's stop, which unlike a signal ends no wait by itself.
int next_input_byte() {
  constexpr int kPollMilliseconds = 50;
  static std::array<char, 4096> buffer;
  static std::string_view unread;
  while (unread.empty()) {
    if (stop_requested()) throw Interrupted("interrupted");
    if (pollfd input{STDIN_FILENO, POLLIN, 0}; ::poll(&input, 1, kPollMilliseconds) <= 0) continue;
    const ssize_t size = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size < 0) throw_file_error("read", "standard input");
    if (size == 0) return EOF;
    unread = {buffer.data(), static_cast<std::size_t>(size)};
  }
  return static_cast<unsigned char>(std::exchange(unread, unread.substr(1)).front());
}

std::string line_of(const Progress& progress) {
  const double share = static_cast<double>(progress.done) / std::max<double>(progress.total, 1);
  std::string line = fmt::format("{}: {}%", progress.label, static_cast<int>(100 * share));
  if (!progress.unit.empty()) {
    line +=
        fmt::format(", {} of {} {}", with_commas(progress.done), with_commas(progress.total),
                    progress.unit.substr(0, progress.unit.size() - (progress.total == 1 ? 1 : 0)));
  }
  if (progress.seconds_left)
    line += fmt::format(", {} left", duration_text(*progress.seconds_left));
  if (!progress.detail.empty()) line += fmt::format(", {}", progress.detail);
  return line;
}

}  // namespace

TerminalSink::TerminalSink()
    : TerminalSink([](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); },
                   on_terminal()) {}

void TerminalSink::note(std::string_view line) {
  const std::lock_guard lock(mutex_);
  overwrite(fmt::format("{}\n", line), false);
}

void TerminalSink::progress(const Progress& progress) {
  const std::lock_guard lock(mutex_);
  if (is_terminal_) return overwrite(line_of(progress).substr(0, terminal_width() - 1), true);
  const double silence =
      std::clamp(progress.seconds / 5, kShortestSilenceSeconds, kLongestSilenceSeconds);
  if (std::min(progress.seconds, since_plain_line_.seconds()) < silence) return;
  overwrite(line_of(progress) + '\n', false);
  since_plain_line_ = {};
}

void TerminalSink::progress_ended() {
  const std::lock_guard lock(mutex_);
  overwrite("", false);
}

// Replaces whatever meter is showing. Work goes on even if nobody can read about it.
void TerminalSink::overwrite(std::string_view text, bool is_meter) {
  const std::string output =
      fmt::format("{}{}", meter_showing_ ? "\r\x1b[K" : "", printable(text, "\n"));
  if (!output.empty()) write_(output);
  meter_showing_ = is_meter;
}

std::optional<std::string> read_input_line(std::size_t longest) {
  std::string line;
  int c = 0;
  while ((c = next_input_byte()) != EOF && c != '\n') {
    if (line.size() < longest) line += static_cast<char>(c);
  }

  if (c == EOF && line.empty()) return std::nullopt;
  return line;
}

namespace {

std::string drawn_cell(int content, bool may_colour) {
  static const bool coloured = ::isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  constexpr std::array kColours = {240, 34, 178, 208, 196, 165, 38, 69, 246, 246};
  const char symbol = ".1234567#%"[content];
  return may_colour && coloured
             ? fmt::format("\x1b[1;38;5;{}m{}\x1b[0m", kColours.at(content), symbol)
             : std::string(1, symbol);
}

}  // namespace

std::string drawn_position(const Position& position, bool may_colour) {
  std::string text;
  for (int level = kRows - 1; level >= 0; --level) {
    text += "|";
    for (int column = 0; column < kColumns; ++column)
      text += " " + drawn_cell(position.board.at(column, level), may_colour);
    text += " |";
    if (!position.is_finished()) {
      if (level == kRows - 1) text += "  next disc " + drawn_cell(position.next_disc, may_colour);
      if (level == kRows - 2) text += fmt::format("  rise in {}", position.moves_until_rise);
    }
    text += "\n";
  }
  return text + "+---------------+\n  0 1 2 3 4 5 6\n";
}

std::string drawn_decision(const Decision& decision) {
  std::vector<std::vector<std::string>> rows = {{"column", "value", ""}};
  for (int column = 0; column < kColumns; ++column) {
    const auto& value = decision.values[column];
    rows.push_back({std::to_string(column), value ? with_commas(*value) : "-",
                    column == decision.column ? "<- its choice" : ""});
  }
  return text_table(rows, "rrl") +
         "Only the differences between one policy's values mean anything; none is the score to "
         "expect.\n";
}

}  // namespace drop7
