#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "analysis/review.h"
#include "base/text/text.h"
#include "drop7/seeded_game.h"
#include "play/forfeit.h"
#include "tools/cli/board_drawing.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/terminal.h"

namespace drop7::human_command {
namespace {

constexpr std::size_t kLongestReply = 100;
// Below the seeds that the ledger hands out, so that a casual game spoils no fresh block.
constexpr SeedRange kCasualSeeds = {0x0f000000, 0x01000000};

constexpr int kUndo = -2;

constexpr const char* kRules =
    R"(Drop the next disc in a column. A disc pops when its number is the length of the unbroken
run that it lies in, along its row or its column. A pop cracks the covers beside it, and a second reveals one.
Every five moves a row of covers rises from below, for 17,000 points. A rise with no room ends the game.
  1-7 a disc    # a cover    % a cracked cover    . empty
)";
constexpr const char* kKeys = R"(  0-6  drop the disc in that column
  h    a hint: the policy's value of each column. Only their differences mean anything
  u    undo your last move
  q    quit, and review the game
)";

struct Options {
  PolicySpec policy{"best"};
  std::optional<std::uint32_t> seed;
  bool allow_protected_seeds = false;
  fs::path ledger;
};

struct Player {
  SeededGame game;
  std::int64_t score = 0;

  bool can_move() const { return !game.position().is_finished() && game.moves() < kDefaultMoveCap; }
  MoveResult play(int column) {
    const MoveResult result = game.play(column);
    score += result.points;
    return result;
  }
  std::string standing() const {
    return fmt::format("{} in {}", with_commas(score), counted(game.moves(), "move"));
  }
};

// Or kUndo, or kNoColumn if the person gives up. Each hint that is given goes in `hints`.
using Hints = std::vector<std::pair<Position, int>>;
int ask_for_column(const Position& position, const Policy& policy, Hints& hints) {
  while (true) {
    print("Column 0-6, h for a hint, u to undo, ? for help, q to quit:  ");
    const std::string reply = to_lower(trim(read_input_line(kLongestReply).value_or("q")));
    if (reply == "q" || reply == "quit") return kNoColumn;
    const std::uint64_t column = parse_unsigned(reply).value_or(kColumns);
    if (reply == "u" || reply == "undo") return kUndo;
    if (reply == "?" || reply == "help") {
      print(std::string(kRules) + kKeys);
    } else if (reply == "h" || reply == "hint") {
      const Decision hint = policy.decide(position);
      hints.emplace_back(position, hint.column);
      print(drawn_decision(hint));
    } else if (column >= kColumns) {
      print(in_quotes(reply) + " is not a column.\n");
    } else if (!position.board.is_open(static_cast<int>(column))) {
      print("That column is full.\n");
    } else {
      return static_cast<int>(column);
    }
  }
}

std::string policy_words(const PolicySpec& spec, const std::string& option,
                         const std::string& prefix) {
  std::vector<std::string> words = policy_flags(spec, option, prefix);
  for (std::string& word : words) word = shell_word(word);
  return join(words, " ");
}

void play_by_hand(const Options& options) {
  const std::uint32_t seed =
      options.seed.value_or(kCasualSeeds[std::random_device()() % kCasualSeeds.count]);
  require_playable({seed, 1}, options.allow_protected_seeds);
  const auto policy = make_policy(options.policy);
  const std::string name = policy->info().name;
  record_read(options.ledger, {seed, 1}, "play", "by hand");
  print(fmt::format("Seed {}. {} plays the same discs on a board of its own.\n", seed_text(seed),
                    name));

  print(kRules);
  Player person{SeededGame(seed)};
  Player rival = person;
  const auto move_rival = [&] {
    const Position position = rival.game.position();
    const Decision decision = policy->decide(position);
    require_no_forfeit(name, decision, position);
    rival.play(decision.column);
  };
  std::string columns;
  GameMoves moves{seed};
  Hints hints;
  std::vector<std::pair<Player, Player>> earlier;
  while (true) {
    print(fmt::format("\nYou {}; {} {}\n", person.standing(), name, rival.standing()));
    print_with_codes(drawn_position(person.game.position()));
    const int column =
        person.can_move() ? ask_for_column(person.game.position(), *policy, hints) : kNoColumn;
    if (column == kNoColumn) break;
    if (column == kUndo) {
      if (earlier.empty()) {
        print("There is no move to undo.\n");
        continue;
      }
      std::tie(person, rival) = earlier.back();
      earlier.pop_back();
      columns.pop_back();
      moves.columns.pop_back();
      continue;
    }
    earlier.emplace_back(person, rival);
    columns += std::to_string(column);
    moves.add(column);
    const MoveResult result = person.play(column);
    print(fmt::format("{} points, {} cleared, {} revealed\n", signed_with_commas(result.points),
                      result.cleared, result.revealed));
    if (rival.can_move()) move_rival();
  }
  const bool finished = !person.can_move();
  while (finished && rival.can_move()) move_rival();
  print(fmt::format("\n{}. You scored {}; {} scored {}.\n", finished ? "Game over" : "Stopped",
                    person.standing(), name, rival.standing()));
  if (columns.empty()) return;
  ReviewedGame game = unreviewed(moves);
  for (ReviewedMove& move : game.moves)
    move.hinted =
        std::ranges::count(hints, std::pair(move.played.before, move.played.decision.column)) != 0;
  const ReviewSettings review{.worst = 5, .threads = options.policy.search_threads};
  print(fmt::format("\nYour game: {}\n",
                    review_summary(review_of({game}, load_leaf({"value"}), review))));
  print(fmt::format("To go over it: drop7 replay --seed {} --columns {} {} {} --out game.html\n",
                    seed_text(seed), columns, policy_words(options.policy, "--policy", "--"),
                    policy_words(options.policy, "--versus", "--versus-")));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  add_policy_options(command, options.policy);
  add_seed_option(command, "--seed", "The game's seed", options.seed).default_text("at random");
  add_threads_option(command, options.policy.search_threads);
  add_ledger_option(command, options.ledger);
  add_protected_seeds_option(command, options.allow_protected_seeds);
  command.example("drop7 human");
  command.example("drop7 human --policy fair-d2s7 --seed 0xa52f2580");
  command.run([&options] { play_by_hand(options); });
}

const Subcommand kEntry(Activity::kPlay, "human",
                        "Play a game yourself, against a policy on the same discs", define);

}  // namespace
}  // namespace drop7::human_command
