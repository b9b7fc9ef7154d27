// The only file that includes CLI11, which is slow to compile.

#include "tools/cli/command.h"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <malloc.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <array>
#include <cstdio>

#include "base/files/file.h"
#include "base/runtime/host.h"
#include "base/runtime/machine.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "checks/check.h"
#include "drop7/error.h"
#include "drop7/version.h"
#include "play/game.h"
#include "tools/cli/launch.h"
#include "tools/cli/signals.h"
#include "tools/cli/terminal.h"

namespace drop7 {
namespace {

constexpr int kFailedCheck = 1;
constexpr int kBadInput = 2;
constexpr int kOurFault = 70;  // EX_SOFTWARE
constexpr int kPaused = 75;    // EX_TEMPFAIL
constexpr int kSignalled = 128;

std::function<void(std::string_view)> redirected_print;
std::string typed_line;

struct Entry {
  std::string summary;
  DefineCommand define;
  Activity activity;
};

// By their words, so a group comes before its members.
std::map<std::string, Entry>& entries() {
  static std::map<std::string, Entry> all;
  return all;
}

constexpr std::size_t kNameColumns = 28;

// For the help of a job: the options that a resume may not change.
std::string resume_rules(const Fields& fields) {
  Words fixed;
  for (const Field& field : fields.rows()) {
    if (field.given_in_job != nullptr && field.at_resume == AtResume::kFixed)
      fixed.push_back(field.name);
  }
  if (fixed.empty()) return {};
  const std::string text =
      "When a stopped run goes on, these may not change: " + join(fixed, ", ") +
      ". Nor may a player, or any other setting that finished work has used. A file may move, if "
      "its contents stay the same.";
  return wrapped(text, kHelpColumns) + "\n\n";
}

CLI::Option* add_field(CLI::App& app, const Field& field) {
  const std::string help =
      field.help + (field.is_required            ? " (required)"
                    : field.default_text.empty() ? ""
                                                 : " (default: " + field.default_text + ")");
  const std::string names = field.name + field.aliases;
  CLI::Option* option =
      field.type == FieldType::kFlag ? app.add_flag(names, help) : app.add_option(names, help);
  option->type_name(field.value_name);
  if (field.is_list) option->take_all();
  if (field.takes_several || (field.is_list && option->get_positional()))
    option->expected(1, -1)->allow_extra_args();
  return option->required(field.is_required && option->get_positional());
}

void add_subcommands(CLI::App& program) {
  constexpr std::array kHeadings = {"Play",
                                    "Train",
                                    "Compare policies",
                                    "Study moves",
                                    "Keep and share results",
                                    "Check this program"};
  // The help has its headings in the order of their first commands.
  std::vector<std::pair<std::string, Entry>> all(entries().begin(), entries().end());
  std::ranges::stable_sort(all, {}, [](const auto& named) { return named.second.activity; });
  for (const auto& [words, entry] : all) {
    const std::vector<std::string> path = split(words);
    CLI::App* parent = &program;
    for (std::size_t i = 0; i + 1 < path.size(); ++i) parent = parent->get_subcommand(path[i]);
    parent->require_subcommand(0, 1);
    parent->add_subcommand(path.back(), entry.summary)
        ->group(path.size() == 1 ? kHeadings.at(static_cast<std::size_t>(entry.activity))
                                 : "Commands");
  }
}

std::string full_name(const CLI::App& app) {
  const CLI::App* parent = app.get_parent();
  return parent == nullptr ? app.get_name() : full_name(*parent) + " " + app.get_name();
}

std::vector<std::string> subcommand_names(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  return names;
}

// Comes before other complaints, since a mistyped option also looks like a missing one.
void refuse_unknown_words(const CLI::App& app) {
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    const bool is_option = word.starts_with('-');
    const std::string typed = is_option ? word.substr(0, word.find('=')) : word;
    std::vector<std::string> names = subcommand_names(app);
    const char* kind = is_option ? "option" : names.empty() ? "argument" : "command";
    for (const CLI::Option* option : app.get_options()) {
      if (option->nonpositional()) names.push_back(option->get_name());
    }
    std::string advice = did_you_mean(typed, names);
    if (advice.empty()) advice = fmt::format("; see `{} --help`", full_name(app));
    throw UserError(fmt::format("unknown {} {}{}", kind, in_quotes(typed), advice));
  }
  for (const CLI::App* command : app.get_subcommands()) refuse_unknown_words(*command);
}

// Only for a process that is ours, and not that of a program which embeds the commands.
void tune_malloc() {
  // Each further arena reserves 64 MiB, so that many threads alone would use up `ulimit -v`.
  if (address_space_left()) ::mallopt(M_ARENA_MAX, 1);
  // A search frees its tree after every move. The next one can then use the same pages.
  ::mallopt(M_MMAP_THRESHOLD, 8 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

}  // namespace

// One command line. Only the command that it names is defined.
std::string help_row(const std::string& name, const std::string& meaning) {
  const std::string indent(kNameColumns, ' ');
  const std::string head = fmt::format("  {:{}}", name, kNameColumns - 2);
  return head + (name.size() + 2 < kNameColumns ? "" : '\n' + indent) +
         wrapped(meaning, kHelpColumns - kNameColumns, indent) + '\n';
}

// The usage line and the lists below it. CLI11's own layout differs from version to version.
std::string usage_text(const CLI::App& app) {
  std::string usage = "Usage: " + full_name(app) + " [OPTIONS]";
  std::string positionals;
  std::string options;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;  // it is hidden
    if (option->get_positional()) {
      const std::string name = option->get_name() + (option->get_expected_max() > 1 ? "..." : "");
      usage += option->get_required() ? ' ' + name : " [" + name + ']';
      positionals += help_row(option->get_name(), option->get_description());
      continue;
    }
    std::vector<std::string> names;
    for (const std::string& name : option->get_snames()) names.push_back('-' + name);
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    options += help_row(std::string(trim(join(names, ",") + ' ' + option->get_type_name())),
                        option->get_description());
  }
  std::string commands;
  std::string group;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (std::exchange(group, command->get_group()) != command->get_group())
      commands += '\n' + group + ":\n";
    commands += help_row(command->get_name(), command->get_description());
  }
  return fmt::format("{}{}\n{}\nOptions:\n{}{}", usage, commands.empty() ? "" : " [COMMAND]",
                     positionals.empty() ? "" : "\nPositionals:\n" + positionals, options,
                     commands);
}

class CommandLine {
 public:
  CommandLine(const char* name, const char* summary, DefineCommand define, Words words)
      : program_(summary, name), words_(std::move(words)) {
    program_.set_help_flag("-h,--help", "Show this help");
    program_.set_version_flag("--version", std::string(), "Show the version and the vector target");
    add_subcommands(program_);
    if (!words_.empty() && words_.front() == "help") {
      words_.erase(words_.begin());
      words_.emplace_back("--help");
    }
    Words path;
    for (const std::string& word : words_) {
      if (word == "-h" || word == "--help") continue;
      if (std::ranges::count(subcommand_names(*app_), word) == 0) break;
      app_ = app_->get_subcommand(path.emplace_back(word));
      define = entries().at(join(path, " ")).define;
    }
    if (define != nullptr) define(command_);
    if (define == nullptr) command_.example(full_name(*app_) + " COMMAND --help");
  }

  void run() {
    if (words_.size() == 2 && words_[1] == "--help" && command_.topics_.contains(words_[0]))
      return print(command_.topics_.at(words_[0])());
    if (!parse()) return;
    if (command_.runs_on_every_rank_) {
      command_.action_();
    } else {
      run_on_first_rank(full_name(*app_) + " does not spread over ranks", command_.action_);
    }
    print("");  // fails if anything written to standard output was lost
  }

 private:
  // False if it has only printed help or the version.
  bool parse() {
    std::vector<CLI::Option*> options;
    options.reserve(command_.rows_.size());
    for (const Field& field : command_.rows_) options.push_back(add_field(*app_, field));
    try {
      program_.parse(Words(words_.rbegin(), words_.rend()));
    } catch (const CLI::CallForVersion&) {
      print(fmt::format("{} {}\n", program_.get_name(), version_text()));
      return false;
    } catch (const CLI::CallForHelp&) {
      print_help();
      return false;
    } catch (const CLI::ParseError& error) {
      refuse_unknown_words(program_);
      refuse(error.what());
    }
    if (!command_.action_) refuse("name a command: " + join(subcommand_names(*app_), ", "));
    for (std::size_t i = 0; i < options.size(); ++i) {
      for (const std::string& value : options[i]->results()) command_.rows_[i].set(value);
    }
    try {
      command_.check_company(/*of_job=*/false);
    } catch (const UserError& error) {
      refuse(error.what());
    }
    return true;
  }

  [[noreturn]] void refuse(const std::string& complaint) const {
    throw UserError(fmt::format("{}; see `{} --help`", complaint, full_name(*app_)));
  }

  void print_help() {
    const std::string more =
        command_.description_.empty() ? "" : wrapped(command_.description_, kHelpColumns) + "\n\n";
    print(fmt::format("{}\n\n{}{}\n{}Examples:\n{}", app_->get_description(), more,
                      usage_text(*app_), resume_rules(command_), command_.examples_));
  }

  CLI::App program_;
  CLI::App* app_ = &program_;
  Command command_;
  Words words_;
};

void redirect_print(std::function<void(std::string_view)> write) {
  redirected_print = std::move(write);
}

void print(std::string_view text) { print_with_codes(printable(text, "\n\t")); }

void print_with_codes(std::string_view text) {
  if (redirected_print) return redirected_print(text);
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw_file_error("write", "standard output");
  }
}

const std::string& typed_command() { return typed_line; }

std::map<std::string, Command> all_commands() {
  std::map<std::string, Command> all;
  for (const auto& [words, entry] : entries()) {
    if (entry.define != nullptr) entry.define(all[words]);
  }
  return all;
}

Subcommand::Subcommand(Activity activity, const char* words, const char* summary,
                       DefineCommand define) {
  entries().emplace(words, Entry{summary, define, activity});
}

int run_program(const char* name, const char* summary, DefineCommand define, int argc,
                char** argv) {
  if (!current_host().stop.stop_possible()) tune_malloc();
  const Signals signals;
  TerminalSink terminal;
  const HostScope host({signals.stop_token(),
                        current_host().sink != nullptr ? current_host().sink : &terminal,
                        catch_interrupts});

  const auto fail = [name](std::string_view message, int status) {
    note(fmt::format("{}: {}", name, join(split(message, "\r\n"), " ")));
    return status;
  };
  try {
    const Words words(argv + std::min(argc, 1), argv + argc);
    typed_line = name;
    for (const std::string& word : words) typed_line += ' ' + shell_word(word);
    CommandLine(name, summary, define, words).run();
    return 0;
  } catch (const Paused& error) {
    return fail(error.what(), kPaused);
  } catch (const CommandFailed& error) {
    return fail(error.what(), kFailedCheck);
  } catch (const CheckFailure& error) {
    return fail(error.what(), kFailedCheck);
  } catch (const Interrupted& error) {
    return fail(error.what(), kSignalled + signals.caught());
  } catch (const UserError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::system_error& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kBadInput);
  } catch (const std::exception& error) {
    return fail(fmt::format("internal error: {}", error.what()), kOurFault);
  }
}

std::string version_text() {
  return fmt::format("{} (vector target {})", program_version(),
                     hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()));
}

Option add_threads_option(Command& command, int& threads) {
  threads = default_threads();
  return command.option("--threads", threads, "Threads to use", 1, kMaxThreads)
      .default_text("the cores available");
}

Option add_format_option(Command& command, std::string& format,
                         const std::vector<std::string>& formats) {
  format = formats.front();
  return command.choice("--format", format, "The form of the output", formats);
}

void check_no_forfeits(std::string_view player, std::span<const GameRecord> games) {
  try {
    require_no_forfeits(player, games);
  } catch (const Forfeited& forfeit) {
    throw CommandFailed(forfeit.what());
  }
}

}  // namespace drop7
