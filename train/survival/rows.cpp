#include "train/survival/rows.h"

#include <algorithm>
#include <utility>

#include "base/runtime/parallel.h"
#include "drop7/error.h"
#include "train/network/batch_gradient.h"

namespace drop7 {
namespace {

constexpr std::size_t kBufferRows = (std::size_t{1} << 21) / kBatchSlices;

}  // namespace

void Corpus::add(const SavedGame& game) {
  const Split split = split_of(game.seed());
  const std::uint64_t before = audit.rows(split);
  audit.add(game);
  if (audit.rows(split) == before) return;
  if (split == Split::kTraining) training.push_back(game);
  if (split == Split::kValidation) validation.push_back(game);
  if (split == Split::kTest) test.push_back(game);
  share = static_cast<double>(audit.rows(Split::kTraining));
}

Corpus load_corpus(const fs::path& path, int threads) {
  constexpr std::size_t kShare = 256;
  std::vector<SavedGame> games;
  Corpus corpus;
  corpus.header = read_corpus(path, [&](const SavedGame& game) { games.push_back(game); });
  std::vector<Corpus> shares((games.size() + kShare - 1) / kShare);
  parallel_for(threads, shares.size(), [&](std::uint64_t share) {
    for (std::size_t i = share * kShare; i < std::min(games.size(), (share + 1) * kShare); ++i)
      shares[share].add(std::exchange(games[i], {}));
  });
  for (Corpus& share : shares) {
    corpus.audit.add(share.audit);
    corpus.share += share.share;
    for (const auto split : {&Corpus::training, &Corpus::validation, &Corpus::test})
      std::ranges::move(share.*split, std::back_inserter(corpus.*split));
  }
  return corpus;
}

std::uint64_t training_rows(const std::vector<Corpus>& corpora) {
  std::uint64_t rows = 0;
  for (const Corpus& corpus : corpora) {
    if (corpus.share == 0) continue;
    if (corpus.training.empty()) {
      throw UserError("the corpus of the seeds " + to_text(corpus.header.seeds) +
                      " has no training rows");
    }
    rows += corpus.audit.rows(Split::kTraining);
  }
  if (rows == 0) throw UserError("no corpus has both training rows and a share above 0");
  return rows;
}

RowStream::RowStream(const std::vector<SavedGame>& games, std::size_t slice) {
  for (std::size_t i = slice % games.size(); i < games.size(); i += kBatchSlices) {
    games_.push_back(&games[i]);
  }
}

CorpusRow RowStream::draw(Mulberry32& random) {
  // A pass's games all join the shuffle buffer before the next pass's, so every row is seen once a
  // pass.
  if (shuffle_buffer_.empty() && unplayed_ == 0) unplayed_ = games_.size();
  while (unplayed_ != 0 && shuffle_buffer_.size() < kBufferRows) {
    std::swap(games_[below(unplayed_, random.next())], games_[unplayed_ - 1]);
    append_rows(*games_[--unplayed_], shuffle_buffer_);
  }
  std::swap(shuffle_buffer_[below(shuffle_buffer_.size(), random.next())], shuffle_buffer_.back());
  const CorpusRow row = shuffle_buffer_.back();
  shuffle_buffer_.pop_back();
  return row;
}

Mixer::Mixer(const std::vector<Corpus>& corpora, int slice) : random_(mix(slice + 1)) {
  for (const Corpus& corpus : corpora) {
    if (corpus.share == 0) continue;
    streams_.emplace_back(corpus.training, slice);
    ends_.push_back(corpus.share + (ends_.empty() ? 0 : ends_.back()));
  }
}

CorpusRow Mixer::draw() {
  const double place = random_.next() * 0x1p-32 * ends_.back();
  CorpusRow row = streams_[std::ranges::upper_bound(ends_, place) - ends_.begin()].draw(random_);
  if (random_.next() >> 31 != 0) row.position = mirrored(row.position);
  return row;
}

}  // namespace drop7
