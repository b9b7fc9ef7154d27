// Pages of training runs, from their logs alone. Those that read one throw UserError.
#pragma once

#include "base/pages/chart.h"
#include "train/progress_log.h"

namespace drop7 {

// The name of the model to use, in the run's folder; empty until there is one.
std::string model_to_use(const RunHistory& run);
// What has come of it so far, and why it stopped if it did, in a few plain sentences.
std::string training_answer(const RunHistory& run);

// One figure of each chunk that has it, by moves or by seconds.
Curve chunk_curve(const RunHistory& run, const std::string& name,
                  std::optional<double> (*figure_in)(const ChunkRecord&), bool by_time = false);

Page training_report(const fs::path& folder);

// Their curves together, under these names.
Html training_curves(const std::vector<RunHistory>& runs, const std::vector<std::string>& names);
// A page of those, labelled by the settings that differ.
Page training_comparison(const std::vector<fs::path>& folders);

}  // namespace drop7
