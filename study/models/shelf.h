// Finished models. Each has a model.json in its folder, and the ledger knows where they are, so
// that a second study can copy one and need not train it. Everything here throws UserError.
#pragma once

#include "play/ledger/ledger.h"
#include "screen/records/study_record.h"

namespace drop7 {

// In both, the record's `file` is within `folder`.
void mark_finished(const fs::path& folder, const ModelRecord& record);
// Nothing unless the folder holds a finished model of that recipe.
std::optional<ModelRecord> finished_model(const fs::path& folder, const Node& recipe);

// The folders that have held one recipe's model. Two are alike only if the same release made them
// from the same model, and on as many threads if the clock was their budget.
class Shelf {
 public:
  Shelf(const fs::path& ledger, Node recipe, std::string from_sha256, int threads);

  void enter(const fs::path& folder);
  // `folder` appears whole or not at all. Nothing if no other folder has the model intact.
  std::optional<ModelRecord> copy_to(const fs::path& folder);

 private:
  Ledger ledger_;
  Node recipe_;
  std::string from_sha256_;
  std::string key_;
};

}  // namespace drop7
