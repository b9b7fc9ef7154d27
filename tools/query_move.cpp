#include <fmt/format.h>

#include "base/text/document.h"
#include "base/text/text.h"
#include "search/policies.h"
#include "tools/cli/board_drawing.h"
#include "tools/cli/input.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"

namespace drop7 {
namespace {

struct Options {
  PolicySpec policy;
  std::string board;
  std::string next_disc;
  std::string moves_until_rise;
  bool batch = false;
  ColumnSet columns = kEveryColumn;
  std::string format;
};

ColumnSet parse_columns(const std::string& text) {
  ColumnSet columns = 0;
  bool understood = true;
  for (const std::string& piece : split(text, ", ")) {
    const std::size_t dash = piece.find('-');
    const std::uint64_t first = parse_unsigned(piece.substr(0, dash)).value_or(kColumns);
    const std::uint64_t last = parse_unsigned(piece.substr(dash + 1)).value_or(kColumns);
    understood = understood && first <= last && last < kColumns;
    if (understood) columns |= (2 << last) - (1 << first);
  }
  if (!understood || columns == 0) {
    throw UserError(in_quotes(text) + " is not a list of columns from 0 to 6, like 0,2,4-6");
  }
  return columns;
}

Position parse_line(const std::string& line) {
  const std::vector<std::string> words = split(line, " \t,");
  if (words.size() != 3) throw UserError("expected 'BOARD NEXT RISE', not " + in_quotes(line));
  return parse_position(words[0], words[1], words[2]);
}

// On one line, so that a batch gives a line for each position.
std::string json_answer(const Policy& policy, const Position& position, const Decision& decision) {
  const Node node = Node::table({{"policy", policy.info().name},
                                 {"board", to_text(position.board)},
                                 {"next", position.next_disc},
                                 {"rise", position.moves_until_rise},
                                 {"column", decision.column},
                                 {"values", Node::list(decision.values)},
                                 {"depth", decision.depth},
                                 {"work", decision.work}});
  return to_json_line(node) + "\n";
}

void answer(const Options& options, const Policy& policy, const Position& position) {
  const Decision decision = policy.decide_among(position, options.columns);
  if (!decision.complete) throw CheckFailed("the policy gave no answer");
  if (options.format == "json") {
    print(json_answer(policy, position, decision));
  } else if (options.format == "board") {
    print(drawn_position(position) + "\n" + drawn_decision(decision) + (options.batch ? "\n" : ""));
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
    for (const Line& line : content_lines(clean_text(*typed, "standard input"), '#')) {
      const std::string place = fmt::format("standard input, line {}", lines_before + line.number);
      answer(options, policy, reading(place, [&] { return parse_line(line.text); }));
    }
    ++lines_before;
  }
}

void query(Options options) {
  std::optional<Position> position;
  if (!options.batch) {
    if (options.board.empty() || options.next_disc.empty() || options.moves_until_rise.empty()) {
      throw UserError("give --board, --next and --rise, or else --batch");
    }
    position = parse_position(trim(options.board), options.next_disc, options.moves_until_rise);
  }
  options.policy.quick_load = true;
  const auto policy = make_policy(options.policy);
  position ? answer(options, *policy, *position) : answer_lines(options, *policy);
}

void define(Command& command) {
  auto& options = command.state<Options>();
  command.describe("Prints the column, 0 to 6, or -1 if none can be played.");
  add_policy_options(command, options.policy, "--arm,--policy");
  const Option batch = command.flag("--batch", options.batch,
                                    "Answer each 'BOARD NEXT RISE' line of standard input");
  command
      .option("--board", options.board,
              "49 digits, row by row from the top: 0 empty, 1-7 discs, 8 solid, 9 cracked")
      .value_name("DIGITS")
      .excludes(batch);
  command.option("--next", options.next_disc, "The disc to drop").value_name("1-7").excludes(batch);
  command.option("--rise", options.moves_until_rise, "The moves until the rise")
      .value_name("1-5")
      .excludes(batch);
  command
      .custom("--columns", "Choose only among these columns, like 0,2,4-6",
              [&options](const std::string& text) { options.columns = parse_columns(text); })
      .value_name("LIST");
  add_format_option(command, options.format, {"column", "board", "json"});
  add_threads_option(command, options.policy.search_threads);
  command.example(
      "query_move --arm best --board 0000000000000000000000000000000000000300008888888 --next 4 "
      "--rise 3 --format board");
  command.example("query_move --arm fair-d3s7 --batch < positions.txt");
  command.run([&options] { query(options); });
}

}  // namespace
}  // namespace drop7

int main(int argc, char** argv) {
  return drop7::run_program("query_move", "Ask a policy for its move in a position", drop7::define,
                            argc, argv);
}
