#include <fmt/format.h>

#include "analysis/answers.h"
#include "base/text/document.h"
#include "base/text/text.h"
#include "drop7/typed.h"
#include "play/jobs/game_options.h"
#include "search/policies.h"
#include "tools/cli/command.h"
#include "tools/cli/terminal.h"

namespace drop7 {
namespace {

struct Options {
  PolicySpec policy{"best"};
  PositionOptions position;
  bool batch = false;
  ColumnSet columns = kEveryColumn;
  std::string format;
};

// Nothing for a comment, or for the header or an empty row of a table.
// A board may begin with a cover, which is drawn as one.
std::optional<Position> parse_line(const std::string& line) try {
  return typed_position(line);
} catch (const UserError&) {
  const std::string words = join(split(to_lower(line), " \t,;\""), " ");
  if (line.starts_with('#') || words.empty() || words == "board next rise") return std::nullopt;
  throw;
}

void answer(const Options& options, const Policy& policy, const Position& position) {
  const Decision decision = policy.decide_among(position, options.columns);
  if (!decision.complete) throw CommandFailed("the policy gave no answer");
  if (options.format == "json") {
    // On one line, so that a batch gives a line for each position.
    print(to_json_line(decision_node(policy.info().name, position, decision)) + "\n");
  } else if (options.format == "board") {
    print_with_codes(drawn_position(position) + "\n" + drawn_decision(decision) +
                     (options.batch ? "\n" : ""));
  } else {
    print(fmt::format("{}\n", decision.column));
  }
}

void answer_lines(const Options& options, const Policy& policy) {
  constexpr std::size_t kLongestLine = 1 << 20;
  int lines_before = 0;
  while (const std::optional<std::string> typed = read_input_line(kLongestLine)) {
    if (typed->size() == kLongestLine) {
      throw UserError(fmt::format("standard input, line {}: it is too long", lines_before + 1));
    }
    // Lone carriage returns end lines too.
    for (const Line& line : content_lines(clean_text(*typed, "standard input"))) {
      const std::string place = fmt::format("standard input, line {}", lines_before + line.number);
      if (const auto position = reading(place, [&] { return parse_line(line.text); }))
        answer(options, policy, *position);
    }
    ++lines_before;
  }
}

void query(Options options) {
  std::optional<Position> position;
  if (!options.batch) {
    if (!options.position.is_whole()) {
      throw UserError("give --board, --next and --rise, or else --batch");
    }
    position = options.position.position();
  }
  options.policy.quick_load = !options.batch;  // a batch lasts, so it takes a copy
  const auto policy = make_policy(options.policy);
  position ? answer(options, *policy, *position) : answer_lines(options, *policy);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe("Prints the column, 0 to 6, or -1 if none can be played.");
  const Option arm = add_policy_options(command, options.policy, "--arm,--policy")
                         .default_text("best; with --weights, ntuple-d3");
  const Option batch = command.flag("--batch", options.batch,
                                    "Answer each 'BOARD NEXT RISE' line of standard input");
  for (const Option& option : options.position.add_to(command)) option.excludes(batch);
  add_columns_option(command, options.columns, "Choose only among these columns");
  add_format_option(command, options.format, {"column", "board", "json"});
  add_threads_option(command, options.policy.search_threads);
  command.example(
      "query_move --arm best --board 0000000000000000000000000000000000000300008888888 --next 4 "
      "--rise 3 --format board");
  command.example("query_move --arm fair-d3s7 --batch < positions.txt");
  command.runs_on_every_rank();  // a rank of any job may ask
  command.run([&options, arm] {
    // As in drop7-bench.
    if (!arm.given() && !options.policy.weights.empty()) options.policy.policy = "ntuple-d3";
    query(options);
  });
}

}  // namespace
}  // namespace drop7

int main(int argc, char** argv) {
  return drop7::run_program("query_move", "Ask a policy for its move in a position", drop7::define,
                            argc, argv);
}
