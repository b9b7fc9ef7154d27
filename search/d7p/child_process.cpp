#include "search/d7p/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/runtime/host.h"
#include "search/d7p/protocol.h"

namespace drop7 {
namespace {

constexpr int kPollMilliseconds = 20;

// Waits on a pipe that only our process holds open, then kills its own group.
constexpr const char* kGuardian = "trap '' HUP INT TERM; read -r line; kill -s KILL 0";

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_file_error("make", "a pipe");
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }

  Descriptor reader;
  Descriptor writer;
};

// A group of 0 starts a new one.
pid_t start_shell(const std::string& command, int input, int output, pid_t group) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  // A host may block signals on its threads, and a program must not inherit that.
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setpgroup(&attributes, group);
  const std::array<const char*, 4> words = {"sh", "-c", command.c_str(), nullptr};
  pid_t id = 0;
  const int error = posix_spawn(&id, "/bin/sh", &files, &attributes,
                                const_cast<char* const*>(words.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  errno = error;
  if (error != 0) throw_file_error("start", "/bin/sh");
  return id;
}

}  // namespace

ChildProcess::Member::~Member() {
  if (id == 0 || parent != ::getpid()) return;
  ::kill(-group, SIGKILL);
  ::kill(id, SIGKILL);  // in case it has left the group
  ::waitpid(id, nullptr, 0);
}

bool ChildProcess::Deadline::has_passed() {
  constexpr double kLongestGapSeconds = 0.25;
  left_ -= std::min(std::exchange(since_asked_, {}).seconds(), kLongestGapSeconds);
  return left_ < 0;
}

ChildProcess::ChildProcess(const std::string& command) {
  Pipe lifeline;
  Pipe input;
  Pipe output;
  guardian_.id = start_shell(kGuardian, lifeline.reader.get(), STDERR_FILENO, 0);
  guardian_.group = program_.group = guardian_.id;
  program_.id = start_shell(command, input.reader.get(), output.writer.get(), program_.group);
  lifeline_ = std::move(lifeline.writer);
  input_ = std::move(input.writer);
  input_reader_ = std::move(input.reader);
  output_ = std::move(output.reader);
  if (::fcntl(input_.get(), F_SETFL, O_NONBLOCK) != 0) throw_file_error("set up", "a pipe");
}

void ChildProcess::send(std::string_view lines) {
  if (::write(input_.get(), lines.data(), lines.size()) != std::ssize(lines)) {
    throw ChildFailed("does not read its input");
  }
}

std::string ChildProcess::read_line(Deadline& deadline) {
  while (true) {
    if (deadline.has_passed())
      throw ChildFailed("did not answer in time (it must flush its output after each line)");
    if (stop_requested()) throw ChildFailed("was interrupted");
    if (const std::size_t end = unread_.find('\n'); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    if (unread_.size() > kLongestD7pLine) throw ChildFailed("wrote an overlong line");
    pollfd ready{output_.get(), POLLIN, 0};
    if (::poll(&ready, 1, kPollMilliseconds) <= 0) continue;
    std::array<char, 4096> piece{};
    const ssize_t size = ::read(output_.get(), piece.data(), piece.size());
    if (size <= 0) throw ChildFailed("ended without answering");
    unread_.append(piece.data(), size);
  }
}

void ChildProcess::part(std::string_view lines, Deadline& deadline) noexcept {
  if (!is_ours()) return;
  try {
    send(lines);
    input_ = Descriptor();
    while (true) read_line(deadline);
  } catch (const ChildFailed&) {
    return;  // It has left, or is about to be killed.
  }
}

}  // namespace drop7
