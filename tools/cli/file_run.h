// Long work that ends in one file: a suite, review, export, corpus or labels. Until the file is
// written, what is done lies in a run folder beside it, FILE.unfinished.
#pragma once

#include "base/runs/memo.h"
#include "base/runs/run_folder.h"
#include "tools/cli/shared_options.h"
#include "train/corpus/maker.h"
#include "train/labels/labeller.h"

namespace drop7 {

// Every member throws UserError.
class FileRun {
 public:
  // With an empty `file` nothing is kept. `overwrite` also gives up unfinished work that was begun
  // with other settings.
  FileRun(const fs::path& file, const char* kind, bool overwrite);

  ~FileRun();

  // A fresh block is the same one at each start.
  SeedRange seeds(const BlockOptions& block, const fs::path& ledger, const char* role);
  MixedGames games(CorpusPlan plan);
  Labeller labeller(LabelPlan plan) const;
  // Where that labeller's file grows.
  fs::path partial_labels(const Labeller& labeller) {
    return begin("games", labeller.source().to_node());
  }

  LoadedLeaf judge(const PolicySpec& typed) const;
  // For the figures of that judge. `setup` holds all else that decides them.
  Memo& figures(const LoadedLeaf& judge, Node setup);

  // Call it once the file is written.
  void finish() { is_finished_ = true; }

 private:
  const Node* setup_of(const char* part) const;
  // Returns the part's journal.
  fs::path begin(const char* part, const Node& setup);

  const bool overwrite_;
  bool is_finished_ = false;
  std::unique_ptr<OutputLock> lock_;
  std::optional<RunFolder> folder_;
  std::optional<Memo> memo_;
};

}  // namespace drop7
