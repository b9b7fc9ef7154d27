#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/files/file.h"
#include "base/runtime/progress.h"

namespace drop7::testing {
namespace {

// `env` replaces itself with the program, so signals reach the program itself.
std::vector<std::string> in_home(const TempFolder& home, std::vector<std::string> words) {
  if (std::filesystem::exists(program_path(words[0]))) words[0] = program_path(words[0]);
  words.insert(words.begin(), {"env", "--unset=XDG_DATA_HOME", "--unset=XDG_CACHE_HOME",
                               "--unset=DROP7_LEDGER", "--unset=DROP7_HOME",
                               "--chdir=" + home.path().string(), "HOME=" + home.path().string()});
  return words;
}

}  // namespace

bool Outcome::refused(const std::string& cause) const {
  return status == 2 && out.empty() && contains(err, cause) && err.find('\n') == err.size() - 1;
}

std::string program_path(const std::string& name) {
  return std::filesystem::path(DROP7_BIN_DIR) / name;
}

Process::Process(const TempFolder& home, const std::vector<std::string>& words,
                 const std::string& input) {
  std::vector<std::string> command = in_home(home, words);
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, streams_.write("in", input).c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, (streams_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, 2, (streams_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  // A shell's background jobs ignore SIGINT, and the program must not inherit that.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  errno = posix_spawnp(&id_, arguments[0], &files, &attributes, arguments.data(), environ);
  if (errno != 0) throw_file_error("start", words[0]);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
}

Process::~Process() {
  signal(SIGKILL);
  if (id_ > 0) ::waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
  if (id_ > 0) ::kill(id_, number);
}

Outcome Process::wait() {
  int status = 0;
  if (::waitpid(std::exchange(id_, 0), &status, 0) < 0) throw_file_error("wait for", "a program");
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), streams_.read("out"),
          streams_.read("err")};
}

Outcome run(const TempFolder& home, const std::vector<std::string>& words,
            const std::string& input) {
  return Process(home, words, input).wait();
}

Outcome run(const std::vector<std::string>& words, const std::string& input) {
  return run(TempFolder(), words, input);
}

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch waited; waited.seconds() < 60;) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

std::vector<std::string> mpirun_words(int ranks) {
  return {"env",
          "ASAN_OPTIONS=detect_leaks=0",
          "mpirun",
          "--allow-run-as-root",
          "--oversubscribe",
          "--mca",
          "btl",
          "self,vader",
          "-n",
          std::to_string(ranks)};
}

}  // namespace drop7::testing
