#include "train/corpus/export.h"

#include <cmath>

#include "base/files/npz.h"
#include "drop7/cells.h"
#include "play/ledger/ledger.h"
#include "train/corpus/corpus.h"

namespace drop7 {
namespace {

std::array<std::uint8_t, kCells> cells_of(const Board& board) {
  std::array<std::uint8_t, kCells> cells{};
  write_cells(board, cells.data());
  return cells;
}

void add_rows(NpzFile& file, const SavedGame& game, Exported& done) {
  const std::vector<PlayedMove> moves = game.played();
  std::int64_t to_come = 0;
  for (const PlayedMove& move : moves) to_come += move.result.points;
  for (const PlayedMove& move : moves) {
    std::array<float, kColumns> values{};
    for (int column = 0; column < kColumns; ++column)
      values[column] = game.values.empty() ? NAN : game.values.at(move.number * kColumns + column);
    file.put("board", cells_of(move.before.board), {kRows, kColumns});
    file.put("next_disc", move.before.next_disc);
    file.put("moves_until_rise", move.before.moves_until_rise);
    file.put<std::uint8_t>("column", move.decision.column);
    file.put<std::int32_t>("points", move.result.points);
    file.put("points_to_come", to_come);
    file.put("seed", game.seed());
    file.put<std::int32_t>("move", move.number + 1);
    file.put("values", values, {kColumns});
    file.put("board_after", cells_of(move.after.board), {kRows, kColumns});
    file.put("moves_until_rise_after", move.after.moves_until_rise);
    file.put<std::uint8_t>("cleared", move.result.cleared);
    file.put<std::uint8_t>("revealed", move.result.revealed);
    file.put("over", move.result.over);
    file.put("random", game.is_imposed(move.number));
    file.put("censored", !moves.back().result.over);
    file.put("game", done.games);
    to_come -= move.result.points;
  }
  done.moves += moves.size();
  ++done.games;
}

GamesSource copy_corpus(const ExportJob& job, KeptRun& run, const VisitGame& visit) {
  const CorpusHeader header = read_corpus(job.corpus, [&](const SavedGame& game) {
    if (stop_requested()) throw Interrupted(interruption_text(false));
    require_playable({game.seed(), 1}, job.allow_protected_seeds);
    visit(game);
  });
  run.begin([&] { record_read(job.ledger, header.seeds, "training", "an export of a corpus"); });
  return {to_text(header.seeds), header.recipe};
}

}  // namespace

void ExportJob::declare(Fields& fields) {
  const Added added = add_to(fields, "The new file (.npz)");
  added.out.required();
  for (const Option& option : added.block) option.needs(added.policy);
  added.one
      .exclude(
          fields.option("--random", player.random, "The share of moves to play at random", 0, 1))
      .needs(added.policy);
  added.one.exclude(fields.option("--corpus", corpus, "Take a corpus's games instead"))
      .value_name("FILE")
      .excludes(added.policy)
      .excludes(added.files);
}

Exported export_games(ExportJob job) {
  KeptRun run(Fields(job), job.keeping("export"));
  if (!job.block.given() && job.corpus.empty() && !job.one.given())
    throw UserError(
        "say which games: --policy POLICY --seeds START:COUNT, --game FILE or --corpus FILE");
  NpzFile file(job.out);
  Exported done;
  const VisitGame add = [&](const SavedGame& game) { add_rows(file, game, done); };
  GameSettings settings = job.game_settings();
  settings.keep_values = true;
  const bool copies = !job.has_policy() && !job.corpus.empty();
  done.source = copies ? copy_corpus(job, run, add)
                       : job.visit_games(run, settings, "training", "an export", add);
  constexpr std::size_t kLongestList = 8000;  // a zip file's comment is short
  file.commit(
      to_json_line(Node::table({{"format", "drop7-export"},
                                {"version", 1},
                                {"seeds", done.source.seeds.substr(0, kLongestList)},
                                {"players", done.source.players.substr(0, kLongestList)}})));
  run.finish();
  return done;
}

}  // namespace drop7
