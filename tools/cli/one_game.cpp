#include "tools/cli/one_game.h"

#include <fmt/format.h>

#include "base/files/lock.h"
#include "base/runtime/progress.h"
#include "play/summary.h"
#include "tools/cli/game_options.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/signals.h"

namespace drop7 {
namespace {

// Its moves, if the file is an earlier and shorter attempt at this very game.
std::optional<GameMoves> moves_so_far(const SavedGame& game, const OneGame& asked) try {
  const Origin& origin = game.origin;
  const SavedGame was = read_game_on(asked.record, origin.round);
  const bool is_same = was.player == game.player && was.origin.round == origin.round &&
                       was.origin.seed == origin.seed && was.origin.start == origin.start;
  const bool goes_on =
      !totals_of(was.played()).is_over && was.illegal_moves == 0 &&
      std::ssize(was.moves.columns) < std::min(asked.settings.move_cap, origin.most_moves());
  return is_same && goes_on ? std::optional(was.moves) : std::nullopt;
} catch (const UserError&) {
  return std::nullopt;
}

void print_game(const SavedGame& game, const GameRecord& record, const OneGame& asked) {
  const bool judged = asked.settings.judge != nullptr;
  const std::string checksum = totals_of(game.played()).checksum;
  const std::string key = game.origin.round ? "round" : game.origin.start ? "game" : "seed";
  const std::string name = game.origin.round ? game.origin.round->id : game.origin.name();
  if (asked.format == "json") {
    Node node = game_summary_node(record, judged);
    if (judged) node.add("luck", record.luck);
    node.add("checksum", checksum);
    node.add(key, name);
    node.add("policy", game.player.name);
    node.add("columns", game.columns());
    print(to_json(node));
  } else if (asked.format == "csv") {
    print(fmt::format("{},score,moves,checksum,columns{}\n{},{},{},{},{}{}\n", key,
                      judged ? ",adjusted_score" : "", csv_field(name), record.score, record.moves,
                      checksum, game.columns(),
                      judged ? fmt::format(",{:.0f}", record.adjusted_score()) : ""));
  } else {
    print(fmt::format("{} points in {}{}, checksum {}\nColumns {}\n", with_commas(record.score),
                      counted(record.moves, "move"), record.censored ? " (censored)" : "", checksum,
                      game.columns()));
    if (judged)
      print(fmt::format("Luck {}, in the judge's points; adjusted with beta {}, {} points\n",
                        signed_with_commas(record.luck), record.beta,
                        with_commas(record.adjusted_score())));
  }
}

}  // namespace

void play_one_game(const Policy& policy, const OneGame& asked) {
  const PolicyInfo info = policy.info();
  SavedGame game{asked.origin, played_by(info)};
  std::unique_ptr<OutputLock> lock;
  GameSettings settings = asked.settings;
  if (!asked.record.empty()) {
    settings.move_cap = std::min(settings.move_cap, kLongestSavedGame);
    const std::optional<GameMoves> earlier =
        asked.overwrite ? std::nullopt : moves_so_far(game, asked);
    lock.reset(new OutputLock(lock_new_file(asked.record, asked.overwrite || earlier)));
    if (earlier) note("Going on after " + counted((game.moves = *earlier).columns.size(), "move"));
    catch_interrupts();
  }
  record_game_read(game.origin, settings.allow_protected_seeds, asked.ledger, "play", info.name);
  const auto save = [&] {
    if (lock) write_saved_game(asked.record, game);
  };
  Stopwatch since_saved;
  settings.on_move = [&](const PlayedMove& /*move*/) {
    constexpr double kSecondsApart = 10;
    if (since_saved.seconds() < kSecondsApart) return;
    save();
    since_saved = {};
  };
  std::optional<GameRecord> record = play_on(game, policy, settings);
  save();
  if (!record) throw Interrupted(interruption_text(lock != nullptr));
  record->beta = asked.beta.value_or(info.usual_beta);
  print_game(game, *record, asked);
  check_no_forfeits(info.name, {&*record, 1});
}

}  // namespace drop7
