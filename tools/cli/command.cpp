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
#include "drop7/error.h"
#include "drop7/version.h"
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

// What CLI11 does not keep of a command.
struct Extras {
  std::function<void()> action;
  std::function<Words(Words)> amend;
  std::string examples;
  bool runs_on_every_rank = false;
};

// One command line, from its definitions to the end of its action. They may nest.
class Invocation {
 public:
  Invocation(const char* name, const char* summary, DefineCommand define, Words words);
  Invocation(Invocation&&) = delete;
  ~Invocation() { current = outer_; }

  // Nothing if it has only printed help or the version.
  const Extras* parse();
  void run();

  static inline Invocation* current = nullptr;
  std::map<const CLI::App*, Extras> extras;
  std::map<const CLI::Option*, std::string> default_values;
  std::vector<std::shared_ptr<void>> states;
  std::map<std::string, std::string (*)()> topics;
  std::string typed;
  bool only_checks = false;

 private:
  Invocation* const outer_ = std::exchange(current, this);
  CLI::App program_;
  Words words_;
};

Extras& extras_of(const CLI::App* app) { return Invocation::current->extras[app]; }

constexpr std::size_t kNameColumns = 28;

class HelpFormatter final : public CLI::Formatter {
 public:
  HelpFormatter() {
    column_width(kNameColumns);
    label("SUBCOMMAND", "COMMAND");
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    const bool named_value = option->nonpositional() && !option->get_type_name().empty();
    return named_value ? " " + option->get_type_name() : "";
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    std::string text = option->get_description();
    if (option->get_required()) {
      text += " (required)";
    } else if (!option->get_default_str().empty()) {
      text += fmt::format(" (default: {})", option->get_default_str());
    }
    return wrapped(text, kHelpColumns - kNameColumns);
  }
};

template <class Number>
std::optional<Number> number_within(const std::string& text, Number least, Number most) {
  const auto within = [&](auto parsed) -> std::optional<Number> {
    if (!parsed || *parsed < least || *parsed > most) return std::nullopt;
    return static_cast<Number>(*parsed);
  };
  if constexpr (std::is_floating_point_v<Number>) {
    return within(parse_real(text));
  } else if constexpr (std::is_signed_v<Number>) {
    return within(parse_integer(text));
  } else {
    return within(parse_unsigned(text));
  }
}

fs::path typed_path(const std::string& text) {
  if (text.empty()) throw UserError("the path is empty");
  return text;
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
    Command command(*parent->add_subcommand(path.back(), entry.summary)
                         ->group(path.size() == 1
                                     ? kHeadings.at(static_cast<std::size_t>(entry.activity))
                                     : "Commands"));
    if (entry.define != nullptr) {
      entry.define(command);
    } else {
      command.example(fmt::format("{} {} COMMAND --help", program.get_name(), words));
    }
  }
}

const CLI::App& chosen_command(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : chosen_command(*app.get_subcommands().front());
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

Invocation::Invocation(const char* name, const char* summary, DefineCommand define, Words words)
    : typed(name), program_(summary, name), words_(std::move(words)) {
  for (const std::string& word : words_) typed += ' ' + shell_word(word);
  program_.formatter(std::make_shared<HelpFormatter>());
  program_.set_help_flag("-h,--help", "Show this help");
  program_.set_version_flag("--version", std::string(), "Show the version and the vector target");
  add_subcommands(program_);
  Command command(program_);
  if (define != nullptr) define(command);
}

const Extras* Invocation::parse() {
  if (!words_.empty() && words_.front() == "help") {
    words_.erase(words_.begin());
    if (words_.size() == 1 && topics.contains(words_[0])) {
      print(topics.at(words_[0])());
      return nullptr;
    }
    words_.emplace_back("--help");
  }
  Words words;
  const CLI::App* named = &program_;
  while (words.size() < words_.size() &&
         std::ranges::count(subcommand_names(*named), words_[words.size()]) != 0) {
    named = named->get_subcommand(words.emplace_back(words_[words.size()]));
  }
  Words rest(words_.begin() + std::ssize(words), words_.end());
  if (extras[named].amend) rest = extras[named].amend(std::move(rest));
  words.insert(words.end(), rest.begin(), rest.end());
  try {
    program_.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::CallForVersion&) {
    print(fmt::format("{} {}\n", program_.get_name(), version_text()));
    return nullptr;
  } catch (const CLI::CallForHelp&) {
    const CLI::App& command = chosen_command(program_);
    const CLI::App* parent = command.get_parent();
    const std::string help = command.help(parent == nullptr ? "" : full_name(*parent));
    print(fmt::format("{}\n\nExamples:\n{}", trim(help), extras[&command].examples));
    return nullptr;
  } catch (const CLI::ParseError& error) {
    refuse_unknown_words(program_);
    throw UserError(
        fmt::format("{}; see `{} --help`", error.what(), full_name(chosen_command(program_))));
  }
  const CLI::App& command = chosen_command(program_);
  if (!extras[&command].action) {
    throw UserError(fmt::format("name a command: {}; see `{} --help`",
                                join(subcommand_names(command), ", "), full_name(command)));
  }
  return &extras[&command];
}

void Invocation::run() {
  const Extras* command = parse();
  if (command == nullptr) return;
  if (outer_ != nullptr || command->runs_on_every_rank) {
    command->action();
  } else {
    run_on_first_rank(full_name(chosen_command(program_)) + " does not spread over ranks",
                      command->action);
  }
  print("");  // fails if anything written to standard output was lost
}

}  // namespace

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

Option Option::required() const { return Option(option_->required()); }
Option Option::excludes(Option other) const { return Option(option_->excludes(other.option_)); }
Option Option::needs(Option other) const { return Option(option_->needs(other.option_)); }
Option Option::value_name(const std::string& name) const {
  return Option(option_->type_name(name));
}
Option Option::default_value(const std::string& text) const {
  default_text(text);
  if (!text.empty()) Invocation::current->default_values[option_] = text;
  return *this;
}
Option Option::default_text(const std::string& text) const {
  Invocation::current->default_values.erase(option_);
  return Option(option_->default_str(text));
}
bool Option::given() const { return option_->count() > 0; }

Option Option::repeatable() const {
  if (option_->get_positional()) option_->expected(1, -1)->allow_extra_args();
  return Option(option_->take_all());
}

void* Command::keep(std::shared_ptr<void> state) {
  return Invocation::current->states.emplace_back(std::move(state)).get();
}

Option Command::custom(const std::string& name, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
  const CLI::callback_t take_all = [name, take](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) take(value);
    } catch (const UserError& error) {
      throw UserError(name + ": " + error.what());
    }
    return true;
  };
  return Option(app_->add_option(name, take_all, help)).value_name("TEXT");
}

Option Command::flag(const std::string& name, bool& target, const std::string& help) {
  return Option(app_->add_flag_callback(
                        name, [&target] { target = true; }, help)
                    ->type_name("")
                    ->disable_flag_override());
}

Option Command::option(const std::string& name, std::string& target, const std::string& help) {
  return custom(name, help, [&target](const std::string& text) { target = text; })
      .default_value(target);
}

Option Command::option(const std::string& name, fs::path& target, const std::string& help) {
  return custom(name, help, [&target](const std::string& text) { target = typed_path(text); })
      .value_name("PATH")
      .default_value(target.string());
}

Option Command::option(const std::string& name, std::vector<std::string>& target,
                       const std::string& help) {
  return custom(name, help, [&target](const std::string& text) { target.push_back(text); })
      .repeatable();
}

Option Command::option(const std::string& name, std::vector<fs::path>& target,
                       const std::string& help) {
  return custom(name, help,
                [&target](const std::string& text) { target.push_back(typed_path(text)); })
      .value_name("PATH")
      .repeatable();
}

Option Command::choice(const std::string& name, std::string& target, const std::string& help,
                       const std::vector<std::string>& choices) {
  const auto take = [&target, choices](const std::string& text) {
    target = to_lower(trim(text));
    if (std::ranges::find(choices, target) == choices.end()) {
      throw UserError(fmt::format("{} is not one of {}{}", in_quotes(text), join(choices, ", "),
                                  did_you_mean(text, choices)));
    }
  };
  return custom(name, help, take).value_name(join(choices, "|")).default_value(target);
}

template <class Number>
Option Command::number(const std::string& name, const std::string& help, Number least, Number most,
                       std::optional<Number> usual, const std::function<void(Number)>& take) {
  constexpr bool kWhole = std::is_integral_v<Number>;
  const auto take_text = [=](const std::string& text) {
    const auto value = number_within(text, least, most);
    if (!value) {
      throw UserError(fmt::format("{} is not a {} from {} to {}", in_quotes(text),
                                  kWhole ? "whole number" : "number", least, most));
    }
    take(*value);
  };
  const bool shown = usual && *usual >= least && *usual <= most;
  return custom(name, help, take_text)
      .value_name(kWhole ? "N" : "X")
      .default_value(shown ? fmt::format("{}", *usual) : "");
}

#define DROP7_NUMBER_OPTION(Number)                                                       \
  template Option Command::number(const std::string&, const std::string&, Number, Number, \
                                  std::optional<Number>, const std::function<void(Number)>&)
DROP7_NUMBER_OPTION(int);
DROP7_NUMBER_OPTION(unsigned);
DROP7_NUMBER_OPTION(std::int64_t);
DROP7_NUMBER_OPTION(std::uint64_t);
DROP7_NUMBER_OPTION(float);
DROP7_NUMBER_OPTION(double);

void Command::example(const std::string& line) {
  extras_of(app_).examples += fmt::format("  {}\n", line);
}

void Command::topic(const std::string& name, std::string (*text)()) {
  Invocation::current->topics[name] = text;
}

void Command::describe(const std::string& paragraph) {
  // The list of commands shows the summary alone, so the rest is added once this one is chosen.
  app_->preparse_callback([app = app_, paragraph](std::size_t) {
    app->description(
        fmt::format("{}\n\n{}\n", app->get_description(), wrapped(paragraph, kHelpColumns)));
  });
}

void Command::run(std::function<void()> action) { extras_of(app_).action = std::move(action); }
void Command::amend(std::function<Words(Words)> change) {
  extras_of(app_).amend = std::move(change);
}
void Command::runs_on_every_rank() { extras_of(app_).runs_on_every_rank = true; }

std::map<std::string, Words> Command::values() const {
  std::map<std::string, Words> all;
  for (const CLI::Option* option : app_->get_options()) {
    const auto usual = Invocation::current->default_values.find(option);
    if (option->count() != 0) {
      all[option->get_single_name()] = option->results();
    } else if (usual != Invocation::current->default_values.end()) {
      all[option->get_single_name()] = {usual->second};
    }
  }
  return all;
}

Words Command::option_names(bool only_flags) const {
  Words names;
  for (const CLI::Option* option : app_->get_options()) {
    if (option != app_->get_help_ptr() && (!only_flags || option->get_type_name().empty()))
      std::ranges::copy(option->get_lnames(), std::back_inserter(names));
  }
  return names;
}

const std::string& typed_command() { return Invocation::current->typed; }

bool is_only_checking() { return Invocation::current->only_checks; }

void check_subcommand(const Words& words) {
  Invocation invocation("drop7", "", nullptr, words);
  invocation.only_checks = true;
  invocation.run();
}

void run_subcommand(const Words& words) {
  struct Restore {
    std::function<void(std::string_view)> print;
    ~Restore() { redirected_print = std::move(print); }
  } const restore{std::exchange(redirected_print, [](std::string_view text) {
    if (!text.empty()) note(trim(text));
  })};
  Invocation("drop7", "", nullptr, words).run();
}

Subcommand::Subcommand(Activity activity, const char* words, const char* summary,
                       DefineCommand define) {
  entries().emplace(words, Entry{summary, define, activity});
}

int run_program(const char* name, const char* summary, DefineCommand define, int argc,
                char** argv) {
  // Each further arena reserves 64 MiB, so that many threads alone would use up `ulimit -v`.
  if (!current_host().stop.stop_possible() && address_space_left()) ::mallopt(M_ARENA_MAX, 1);
  const Signals signals;
  TerminalSink terminal;
  const HostScope host(
      {signals.stop_token(), current_host().sink != nullptr ? current_host().sink : &terminal});

  const auto fail = [name](std::string_view message, int status) {
    note(fmt::format("{}: {}", name, join(split(message, "\r\n"), " ")));
    return status;
  };
  try {
    Invocation(name, summary, define, Words(argv + std::min(argc, 1), argv + argc)).run();
    return 0;
  } catch (const Paused& error) {
    return fail(error.what(), kPaused);
  } catch (const CheckFailed& error) {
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

}  // namespace drop7
