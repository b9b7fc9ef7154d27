// The checkpoints of versions 1.0 to 1.2, in which each trainer had a layout of its own. Nothing
// else knows of them.
#pragma once

#include "ntuple/model.h"
#include "train/checkpoint.h"

namespace drop7 {

// Each throws UserError.
Checkpoint upgraded_checkpoint(const TableModel& model, const fs::path& file);
Checkpoint upgraded_checkpoint(std::string_view training_state, bool is_survival,
                               const fs::path& file);

}  // namespace drop7
