// The `.d7l` file, laid out in docs/formats.md: labels by rising seed. Every failure is a
// UserError, and no memory grows with the file.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/runtime/progress.h"
#include "base/text/document.h"
#include "train/labels/label.h"

namespace drop7 {

// All that decides a file's labels, but for how many games it has.
struct LabelSource {
  std::uint32_t first_seed = 0;
  int move_cap = kDefaultMoveCap;
  PolicyInfo labeller{};

  Node to_node() const;
};

struct LabelSummary {
  LabelSource source;
  std::uint64_t games = 0;
  std::uint64_t labels = 0;
  std::string checksum{};  // in hexadecimal

  SeedRange seeds() const { return {source.first_seed, games}; }
};

using VisitLabels = std::function<void(std::span<const Label>)>;

// Passes on every label, in order, and only then knows whether the file is whole.
LabelSummary read_labels(ByteSource& in, const VisitLabels& visit);

// A verified file, to read in any order and on any thread.
class LabelFile {
 public:
  LabelFile(const fs::path& path, const VisitLabels& visit);

  const LabelSummary& summary() const { return summary_; }

  void read(std::uint64_t first, std::span<Label> labels) const;

 private:
  InputFile file_;
  LabelSummary summary_;
};

// Grows a file game by game, under a name that is not yet its own.
class LabelWriter {
 public:
  // Keeps the whole games, up to `most_games`, that an earlier writer of this source left there.
  LabelWriter(fs::path partial, const LabelSource& source, std::uint64_t most_games);

  const LabelSummary& summary() const { return summary_; }
  // The labels of the next seed.
  void add_game(Bytes labels);
  void finish(const fs::path& path);

 private:
  std::uint64_t take_up(std::uint64_t most_games);

  const fs::path partial_;
  LabelSummary summary_;
  std::string header_;  // until it is written
  Sha256 digest_;
  AppendFile file_{partial_};
  Stopwatch since_sync_;
};

}  // namespace drop7
