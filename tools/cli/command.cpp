// The only file that includes CLI11, which is slow to compile.

#include "tools/cli/command.h"

#include <fmt/format.h>
#include <malloc.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <map>

#include "base/files/file.h"
#include "base/runtime/host.h"
#include "base/runtime/machine.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "tools/cli/signals.h"
#include "tools/cli/terminal.h"
#include "tools/cli/version.h"

namespace drop7 {
namespace {

constexpr int kFailedCheck = 1;
constexpr int kBadInput = 2;
constexpr int kOurFault = 70;  // EX_SOFTWARE
constexpr int kSignalled = 128;

std::function<void(std::string_view)> redirected_print;

struct Entry {
  std::string summary;
  DefineCommand define;
};

// By their words, so a group comes before its members.
std::map<std::string, Entry>& entries() {
  static std::map<std::string, Entry> all;
  return all;
}

std::map<const CLI::App*, std::function<void()>>& actions() {
  static std::map<const CLI::App*, std::function<void()>> all;
  return all;
}

// What follows a command's options in its help. CLI11 would rewrap a footer.
struct HelpEnding {
  std::string (*appendix)() = nullptr;
  std::string examples;

  std::string text() const {
    return (appendix != nullptr ? "\n" + appendix() : "") + "\nExamples:\n" + examples;
  }
};

std::map<const CLI::App*, HelpEnding>& help_endings() {
  static std::map<const CLI::App*, HelpEnding> all;
  return all;
}

std::vector<std::shared_ptr<void>>& states() {
  static std::vector<std::shared_ptr<void>> all;
  return all;
}

class HelpFormatter final : public CLI::Formatter {
 public:
  HelpFormatter() {
    column_width(34);
    label("SUBCOMMAND", "COMMAND");
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    const bool named_value = option->nonpositional() && !option->get_type_name().empty();
    return named_value ? " " + option->get_type_name() : "";
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    if (option->get_required()) return option->get_description() + " (required)";
    if (option->get_default_str().empty()) return option->get_description();
    return fmt::format("{} (default: {})", option->get_description(), option->get_default_str());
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

std::filesystem::path typed_path(const std::string& text) {
  if (text.empty()) throw UserError("the path is empty");
  return text;
}

void add_subcommands(CLI::App& program) {
  for (const auto& [words, entry] : entries()) {
    const std::vector<std::string> path = split(words);
    CLI::App* parent = &program;
    for (std::size_t i = 0; i + 1 < path.size(); ++i) parent = parent->get_subcommand(path[i]);
    parent->require_subcommand(0, 1);
    Command command(*parent->add_subcommand(path.back(), entry.summary)->group("Commands"));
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

void parse_and_run(CLI::App& program, int argc, char** argv) {
  try {
    program.parse(argc, argv);
  } catch (const CLI::CallForVersion&) {
    return print(fmt::format("{} {}\n", program.get_name(), version_text()));
  } catch (const CLI::CallForHelp&) {
    const CLI::App& command = chosen_command(program);
    const CLI::App* parent = command.get_parent();
    const std::string help = command.help(parent == nullptr ? "" : full_name(*parent));
    return print(fmt::format("{}\n{}", trim(help), help_endings()[&command].text()));
  } catch (const CLI::ParseError& error) {
    refuse_unknown_words(program);
    throw UserError(
        fmt::format("{}; see `{} --help`", error.what(), full_name(chosen_command(program))));
  }
  const CLI::App& command = chosen_command(program);
  if (!actions().contains(&command)) {
    throw UserError(fmt::format("name a command: {}; see `{} --help`",
                                join(subcommand_names(command), ", "), full_name(command)));
  }
  actions().at (&command)();
  print("");  // fails if anything written to standard output was lost
}

}  // namespace

void redirect_print(std::function<void(std::string_view)> write) {
  redirected_print = std::move(write);
}

void print(std::string_view text) {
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
Option Option::default_text(const std::string& text) const {
  return Option(option_->default_str(text));
}
bool Option::given() const { return option_->count() > 0; }

Option Option::repeatable() const {
  if (option_->get_positional()) option_->expected(1, -1)->allow_extra_args();
  return Option(option_->take_all());
}

void* Command::keep(std::shared_ptr<void> state) {
  return states().emplace_back(std::move(state)).get();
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
                    ->type_name(""));
}

Option Command::option(const std::string& name, std::string& target, const std::string& help) {
  return custom(name, help, [&target](const std::string& text) { target = text; })
      .default_text(target);
}

Option Command::option(const std::string& name, std::filesystem::path& target,
                       const std::string& help) {
  return custom(name, help, [&target](const std::string& text) { target = typed_path(text); })
      .value_name("PATH")
      .default_text(target.string());
}

Option Command::option(const std::string& name, SeedRange& target, const std::string& help) {
  return custom(name, help, [&target](const std::string& text) { target = parse_seed_range(text); })
      .value_name("START:COUNT")
      .default_text(target.count == 0 ? "" : to_text(target));
}

Option Command::option(const std::string& name, std::vector<std::string>& target,
                       const std::string& help) {
  return custom(name, help, [&target](const std::string& text) { target.push_back(text); })
      .repeatable();
}

Option Command::option(const std::string& name, std::vector<std::filesystem::path>& target,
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
  return custom(name, help, take).value_name(join(choices, "|")).default_text(target);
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
      .default_text(shown ? fmt::format("{}", *usual) : "");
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
  help_endings()[app_].examples += fmt::format("  {}\n", line);
}

void Command::appendix(std::string (*text)()) { help_endings()[app_].appendix = text; }

void Command::describe(const std::string& paragraph) {
  // The list of commands shows the summary alone, so the rest is added once this one is chosen.
  app_->preparse_callback([app = app_, paragraph](std::size_t) {
    app->description(fmt::format("{}\n\n{}\n", app->get_description(), paragraph));
  });
}

void Command::run(std::function<void()> action) { actions()[app_] = std::move(action); }

Subcommand::Subcommand(const char* words, const char* summary, DefineCommand define) {
  entries().emplace(words, Entry{summary, define});
}

int run_program(const char* name, const char* summary, DefineCommand define, int argc,
                char** argv) {
  // Each further arena reserves 64 MiB, so that many threads alone would use up `ulimit -v`.
  if (!current_host().stop.stop_possible() && address_space_left()) ::mallopt(M_ARENA_MAX, 1);
  const Signals signals;
  TerminalSink terminal;
  const HostScope host(
      {signals.stop_token(), current_host().sink != nullptr ? current_host().sink : &terminal});
  actions().clear();
  help_endings().clear();
  states().clear();
  const auto fail = [name](std::string_view message, int status) {
    note(fmt::format("{}: {}", name, join(split(message, "\r\n"), " ")));
    return status;
  };
  try {
    CLI::App program(summary, name);
    program.formatter(std::make_shared<HelpFormatter>());
    program.set_help_flag("-h,--help", "Show this help");
    program.set_version_flag("--version", std::string(), "Show the version and the vector target");
    add_subcommands(program);
    Command command(program);
    define(command);
    parse_and_run(program, argc, argv);
    return 0;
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

}  // namespace drop7
