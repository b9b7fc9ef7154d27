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

void print_game(const SavedGame& game, const GameRecord& record, const OneGame& asked) {
  const bool judged = asked.settings.judge != nullptr;
  const std::string checksum = game.checksum();
  const std::string key = game.origin.round ? "round" : game.origin.start ? "game" : "seed";
  const std::string name = game.origin.round ? game.origin.round->id : game.origin.name();
  if (asked.format == "json") {
    Node node = game_summary_node(record, judged);
    if (judged) node.add("luck", record.luck);
    node.add("checksum", checksum);
    node.add(key, name);
    node.add("policy", game.player.name);
    node.add("columns", game.digits());
    print(to_json(node));
  } else if (asked.format == "csv") {
    print(fmt::format("{},score,moves,checksum,columns{}\n{},{},{},{},{}{}\n", key,
                      judged ? ",adjusted_score" : "", csv_field(name), record.score, record.moves,
                      checksum, game.digits(),
                      judged ? fmt::format(",{:.0f}", record.adjusted_score()) : ""));
  } else {
    print(fmt::format("{} points in {}{}, checksum {}\nColumns {}\n", with_commas(record.score),
                      counted(record.moves, "move"), record.censored ? " (censored)" : "", checksum,
                      game.digits()));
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
    const bool goes_on = !asked.overwrite && take_earlier_moves(game, asked.record) &&
                         game.moves() < settings.move_cap && game.standing().can_move();
    lock.reset(new OutputLock(lock_new_file(asked.record, asked.overwrite || goes_on)));
    if (goes_on) note("Going on after " + counted(game.moves(), "move"));
    catch_interrupts();
  }
  record_game_read(game.origin, settings.allow_protected_seeds, asked.ledger, "play", info.name);
  GameRecord record = play_on(game, policy, settings, asked.record);
  record.beta = asked.beta.value_or(info.usual_beta);
  print_game(game, record, asked);
  check_no_forfeits(info.name, {&record, 1});
}

}  // namespace drop7
