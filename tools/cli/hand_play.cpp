#include "tools/cli/hand_play.h"

#include <fmt/format.h>

#include "base/text/text.h"
#include "play/game.h"
#include "tools/cli/command.h"
#include "tools/cli/terminal.h"

namespace drop7 {
namespace {

constexpr const char* kRules =
    R"(Drop the next disc in a column. A disc pops when its number is the length of the unbroken
run that it lies in, along its row or its column. A pop cracks the covers beside it, and a second reveals one.
Every five moves a row of covers rises from below, for 17,000 points. A rise with no room ends the game.
  1-7 a disc    # a cover    % a cracked cover    . empty
)";
constexpr const char* kKeys = R"(  0-6  drop the disc in that column
  h    a hint: the policy's value of each column. Only their differences mean anything
  u    undo your last move
  q    quit, and review the game. It is saved, and can go on
)";

// Nothing if the person quits.
std::optional<std::string> reply_to(const std::string& question) {
  constexpr std::size_t kLongestReply = 100;
  print(question + "  ");
  const std::string reply = to_lower(trim(read_input_line(kLongestReply).value_or("q")));
  return reply == "q" || reply == "quit" ? std::nullopt : std::optional(reply);
}

std::string standing_text(const AnyGame& game) {
  return fmt::format("{} in {}", with_commas(game.score()), counted(game.moves(), "move"));
}

class HandPlay {
 public:
  HandPlay(SavedGame& game, const Policy& policy, const std::function<void()>& save)
      : game_(game), policy_(policy), save_(save) {}

  void play() {
    print(kRules);
    do {
      print(fmt::format("\nYou {}{}\n", standing_text(game_.standing()),
                        rivals_text(" ", game_.moves())));
      print_with_codes(drawn_position(game_.standing().position()));
    } while (!is_at_end() && take_turn());
    const std::string rival =
        rivals_text(" scored ", is_at_end() ? kLongestSavedGame : game_.moves());
    print(fmt::format("\n{}. You scored {}{}.\n", is_at_end() ? "Game over" : "Stopped",
                      standing_text(game_.standing()), rival));
  }

 private:
  bool is_at_end() const { return game_.is_over() || game_.moves() >= kLongestSavedGame; }

  // After as many moves.
  std::string rivals_text(const char* verb, int moves) {
    if (game_.origin.is_seen()) return "";
    if (const auto record =
            play_on(rival_, policy_, {.move_cap = moves, .allow_protected_seeds = true}))
      require_no_forfeits(name_, {&*record, 1});
    const SavedGame so_far{rival_.origin, {}, rival_.columns.substr(0, moves)};
    return "; " + name_ + verb + standing_text(so_far.standing());
  }

  // Each of these is false if the person quits.
  bool take_turn() {
    const Position position = game_.standing().position();
    while (const auto reply =
               reply_to("Column 0-6, h for a hint, u to undo, ? for help, q to quit:")) {
      const std::uint64_t column = parse_unsigned(*reply).value_or(kColumns);
      if (reply == "u" || reply == "undo") {
        undo();
        return true;
      }
      if (reply == "?" || reply == "help") {
        print(fmt::format("{}{}", kRules, kKeys));
      } else if (reply == "h" || reply == "hint") {
        hint(position);
      } else if (column >= kColumns) {
        print(in_quotes(*reply) + " is not a column.\n");
      } else if (!position.board.is_open(static_cast<int>(column))) {
        print("That column is full.\n");
      } else {
        return drop(position, static_cast<int>(column));
      }
    }
    return false;
  }

  bool drop(const Position& position, int column) {
    if (game_.origin.is_seen() && !ask_what_was_seen(position, column)) return false;
    const MoveResult result = game_.standing().play(column);
    game_.add(column);
    save_();
    print(fmt::format("{} points, {} cleared, {} revealed\n", signed_with_commas(result.points),
                      result.cleared, result.revealed));
    return true;
  }

  bool ask_what_was_seen(Position position, int column) {
    SeenMove seen;
    std::optional<int> number = 1;
    play_move(position, column, [&](Cover cover) {
      if (number)
        number = ask_for_disc(fmt::format(
            "The number under the cover in column {}{}", cover.column,
            cover.covers_above == 0 ? "" : ", below " + counted(cover.covers_above, "other")));
      seen.reveals += static_cast<char>('0' + number.value_or(1));
      return number.value_or(1);
    });
    if (number && !position.is_finished())
      seen.next_disc = (number = ask_for_disc("The next disc")).value_or(0);
    if (number) game_.origin.seen.push_back(seen);
    return number.has_value();
  }

  void hint(const Position& position) {
    const Decision decision = policy_.decide(position);
    require_no_forfeit(name_, decision, position);
    note_aid(game_.aids.hints,
             {game_.moves() + 1, position, decision.column});  // before it is seen
    print(drawn_decision(decision));
  }

  void undo() {
    if (game_.columns.empty()) return print("There is no move to undo.\n");
    note_aid(game_.aids.undos, game_.take_back());
  }

  void note_aid(std::vector<Aid>& aids, const Aid& aid) {
    if (aids.size() < kLongestSavedGame) aids.push_back(aid);
    save_();
  }

  SavedGame& game_;
  const Policy& policy_;
  const std::function<void()>& save_;
  const std::string name_ = policy_.info().name;
  SavedGame rival_{game_.origin};
};

}  // namespace

void play_by_hand(SavedGame& game, const Policy& policy, const std::function<void()>& save) {
  HandPlay(game, policy, save).play();
}

std::optional<int> ask_for_disc(const std::string& question) {
  while (const auto reply = reply_to(question + ", 1-7:")) {
    if (const std::uint64_t disc = parse_unsigned(*reply).value_or(0); disc >= 1 && disc <= kDiscs)
      return static_cast<int>(disc);
  }
  return std::nullopt;
}

}  // namespace drop7
