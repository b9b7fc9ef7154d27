#pragma once

// Declaring a command. A new subcommand of `drop7` is one file in tools/commands:
//
//   void define(Command& command) {
//     auto& options = command.state<Options>();
//     command.option("--games", options.games, "How many games to play", 1, 1'000'000).required();
//     command.example("drop7 tables sample --games 10");
//     command.run([&options] { print(sample(options)); });
//   }
//   const Subcommand kEntry(Activity::kTrain, "tables sample", "Play a few games", define);

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/files/path.h"
#include "drop7/seeds.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace drop7 {

// Writes results to standard output at once. Throws UserError if that fails. Control characters
// other than line ends and tabs are shown as escapes, since a text may be anyone's.
void print(std::string_view text);
// For a drawing in colour, with no user's text in it.
void print_with_codes(std::string_view text);

// Sends the results elsewhere from now on, or with an empty function back to standard output.
void redirect_print(std::function<void(std::string_view)> write);

// A failed check or verification: the program prints the message and exits 1.
class CheckFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Work that is saved and unfinished: the program prints the message and exits 75.
class Paused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Words = std::vector<std::string>;

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required() const;
  Option repeatable() const;
  Option excludes(Option other) const;
  Option needs(Option other) const;
  // What --help calls the value, like DIR, and what it says of the default.
  Option value_name(const std::string& name) const;
  Option default_text(const std::string& text) const;
  // A default that could be typed as it stands.
  Option default_value(const std::string& text) const;
  // After parsing: whether the user typed it.
  bool given() const;

 private:
  CLI::Option* option_;
};

// A name without dashes, like "FILE", is positional. A target must outlive the parse (see state),
// and the value it holds beforehand is the default, which --help shows if it is within the range.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  // A value that lives as long as the program.
  template <class State>
  State& state() {
    return *static_cast<State*>(keep(std::make_shared<State>()));
  }

  Option flag(const std::string& name, bool& target, const std::string& help);
  Option option(const std::string& name, std::string& target, const std::string& help);
  Option option(const std::string& name, fs::path& target, const std::string& help);

  // These two may be repeated.
  Option option(const std::string& name, std::vector<std::string>& target, const std::string& help);
  Option option(const std::string& name, std::vector<fs::path>& target, const std::string& help);
  // One of `choices`, typed in any letter case.
  Option choice(const std::string& name, std::string& target, const std::string& help,
                const std::vector<std::string>& choices);
  // Anything else. `take` gets each value typed, and may throw UserError.
  Option custom(const std::string& name, const std::string& help,
                const std::function<void(const std::string&)>& take);

  // A number from `least` to `most`.
  template <class Number>
  Option option(const std::string& name, Number& target, const std::string& help,
                std::type_identity_t<Number> least, std::type_identity_t<Number> most) {
    return number<Number>(name, help, least, most, target, [&target](auto n) { target = n; });
  }
  template <class Number>
  Option option(const std::string& name, std::optional<Number>& target, const std::string& help,
                std::type_identity_t<Number> least, std::type_identity_t<Number> most) {
    return number<Number>(name, help, least, most, target, [&target](auto n) { target = n; });
  }

  // A command line for --help. May be called more than once.
  void example(const std::string& line);
  // A paragraph for --help, after the summary.
  void describe(const std::string& paragraph);
  // What `help NAME` prints.
  static void topic(const std::string& name, std::string (*text)());
  // Changes the words after the command's name before they are parsed. May throw UserError.
  void amend(std::function<Words(Words)> change);
  // After parsing: each option's values, as typed or by default, under its name without the dashes.
  std::map<std::string, Words> values() const;
  // The same names, whether they have values or not.
  Words option_names(bool only_flags = false) const;

  // Under mpirun or srun, only the first rank runs a command unless it says this.
  void runs_on_every_rank();

  // What the command does once its options are read. It reports failure by throwing.
  void run(std::function<void()> action);

 private:
  static void* keep(std::shared_ptr<void> state);
  // Defined for int, unsigned, the 64-bit integers, float and double.
  template <class Number>
  Option number(const std::string& name, const std::string& help, Number least, Number most,
                std::optional<Number> usual, const std::function<void(Number)>& take);

  CLI::App* app_;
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

// For a command that runs a trainer, like {"train", "value", "--moves=9"}. Under the first,
// is_only_checking() tells the trainer to refuse what it would refuse, and do nothing else. What
// the second prints becomes a note.
void check_subcommand(const Words& words);
void run_subcommand(const Words& words);
bool is_only_checking();

// The whole of a main(): parses, runs, reports any failure in one line, and returns the exit code.
// Within a HostScope, that host hears the notes and progress, and its stop takes the place of
// SIGINT.
int run_program(const char* name, const char* summary, DefineCommand define, int argc, char** argv);

// Like "1.0.0 (vector target AVX2)".
std::string version_text();

}  // namespace drop7
