#include "train/corpus/corpus.h"

#include "base/files/compression.h"
#include "base/files/file.h"
#include "play/game.h"

namespace drop7 {
namespace {

constexpr std::string_view kMagic = "D7CORPUS";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kLongestRecipe = 1 << 20;

}  // namespace

void append_rows(const SavedGame& game, std::vector<CorpusRow>& rows) {
  const std::size_t first = rows.size();
  int rises = 0;
  const SeededGame replay = play_again(game, [&](std::size_t index, const Position& before,
                                                 const MoveResult& move, const Position& after) {
    if (!game.is_imposed(index)) {
      rows.push_back({before, -static_cast<int>(index), -rises,
                      static_cast<std::uint8_t>(move.cleared),
                      static_cast<std::uint8_t>(move.revealed), false});
    }
    rises += static_cast<int>(after.moves_until_rise == kMovesPerRise);
  });
  for (CorpusRow& row : std::span(rows).subspan(first)) {
    row.moves_left += replay.moves();
    row.rises_left += rises;
    row.censored = !replay.position().is_finished();
  }
}

Split split_of(std::uint32_t seed) {
  const std::uint32_t tenth = below(10, mix(seed ^ 0x53504c54));
  if (tenth < 8) return Split::kTraining;
  return tenth == 8 ? Split::kValidation : Split::kTest;
}

void write_corpus(const fs::path& path, const CorpusHeader& header,
                  const std::function<void(const VisitGame& add)>& produce) {
  AtomicFile file(path);
  ZstdSink out(file);
  out.write_text(kMagic);
  out.write(kVersion);
  out.write(header.seeds.start);
  out.write(header.seeds.count);
  out.write_string(header.recipe);
  produce([&](const SavedGame& game) { out.write_string(game.columns); });
  out.finish();
  file.commit();
}

CorpusHeader read_corpus(ByteSource& in, const VisitGame& visit) {
  in.require_header(kMagic, kVersion, "corpus", ".d7c");
  const auto start = in.read<std::uint32_t>();
  CorpusHeader header{make_seed_range(start, in.read<std::uint64_t>()),
                      in.read_string(kLongestRecipe)};
  for (std::uint64_t i = 0; i < header.seeds.count; ++i) {
    SavedGame game{{header.seeds[i]}};
    game.columns = in.read_string(kMaxMoveCap);
    visit(game);
  }
  in.require_end();
  return header;
}

CorpusHeader read_corpus(const fs::path& path, const VisitGame& visit) {
  return read_corpus(*open_decompressed(path), visit);
}

}  // namespace drop7
