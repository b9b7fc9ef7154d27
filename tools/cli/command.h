// Declaring a command. A new subcommand of `drop7` is one file in tools/commands:
//
//   void define(Command& command) {
//     auto& options = command.state<Options>();
//     command.option("--games", options.games, "How many games to play", 1, 1'000'000).required();
//     command.example("drop7 tables sample --games 10");
//     command.run([&options] { print(sample(options)); });
//   }
//   const Subcommand kEntry(Activity::kTrain, "tables sample", "Play a few games", define);
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/lock.h"
#include "base/files/path.h"
#include "base/text/fields.h"
#include "play/jobs/block_job.h"
#include "play/ledger/ledger.h"
#include "play/record.h"
#include "search/named/policy_fields.h"
#include "search/policies.h"

namespace drop7 {

// Writes results to standard output at once. Throws UserError if that fails. Control characters
// other than line ends and tabs are shown as escapes, since a text may be anyone's.
void print(std::string_view text);
// For a drawing in colour, with no user's text in it.
void print_with_codes(std::string_view text);

// Sends the results elsewhere from now on, or with an empty function back to standard output.
void redirect_print(std::function<void(std::string_view)> write);

// A failed check or verification: the program prints the message and exits 1.
class CommandFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Words = std::vector<std::string>;

// A command's options are a table of fields. Their targets must outlive the parse: see state().
class Command : public Fields {
 public:
  // A value that lives as long as the command.
  template <class State>
  State& state() {
    return *static_cast<State*>(states_.emplace_back(std::make_shared<State>()).get());
  }
  // The same for a job, whose fields become the command's options.
  template <class Job>
  Job& job() {
    Job& job = state<Job>();
    include(job);
    return job;
  }

  // A command line for --help. May be called more than once.
  void example(const std::string& line) { examples_ += "  " + line + "\n"; }
  // A paragraph for --help, after the summary.
  void describe(const std::string& paragraph) { description_ = paragraph; }
  // What `help NAME` prints.
  void topic(const std::string& name, std::string (*text)()) { topics_[name] = text; }
  // Under mpirun or srun, only the first rank runs a command unless it says this.
  void runs_on_every_rank() { runs_on_every_rank_ = true; }
  // What the command does once its options are read. It reports failure by throwing.
  void run(std::function<void()> action) { action_ = std::move(action); }

 private:
  friend class CommandLine;

  std::vector<std::shared_ptr<void>> states_;
  std::string examples_;
  std::string description_;
  std::map<std::string, std::string (*)()> topics_;
  bool runs_on_every_rank_ = false;
  std::function<void()> action_;
};

using DefineCommand = void (*)(Command&);

// The heading that a command has in `drop7 --help`.
enum class Activity : std::uint8_t { kPlay, kTrain, kCompare, kStudy, kKeep, kCheck };

constexpr std::size_t kHelpColumns = 100;

// Enters a subcommand of `drop7` when the program starts. `words` is like "play" or "train tables".
// A group, like "tables", needs an entry of its own, with no definition.
struct Subcommand {
  Subcommand(Activity activity, const char* words, const char* summary,
             DefineCommand define = nullptr);
};

// The command that is running, as it was typed, quoted for a shell.
const std::string& typed_command();

// The fields of every command, by its words.
std::map<std::string, Command> all_commands();

// The whole of a main(): parses, runs, reports any failure in one line, and returns the exit code.
// Within a HostScope, that host hears the notes and progress, and its stop takes the place of
// SIGINT.
int run_program(const char* name, const char* summary, DefineCommand define, int argc, char** argv);

// Like "1.0.0 (vector target AVX2)".
std::string version_text();

// Options that several commands spell alike.

// --threads, for a command that is no Job. It defaults to the cores available.
Option add_threads_option(Command& command, int& threads);

// --format, which defaults to the first of `formats`.
Option add_format_option(Command& command, std::string& format,
                         const std::vector<std::string>& formats);

// For a command that shows how a policy plays: a forfeit is a failed check, and not bad input.
void check_no_forfeits(std::string_view player, std::span<const GameRecord> games);

}  // namespace drop7
