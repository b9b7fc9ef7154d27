// The part of a screen's report that says what its study trained, and what it chose.
#pragma once

#include "base/pages/page.h"
#include "screen/records/study_record.h"

namespace drop7 {

std::string study_text(const StudyRecord& study);
// With the curves of those models whose logs are in the folder. Throws UserError for a damaged one.
Html study_sections(const StudyRecord& study, const fs::path& folder);

}  // namespace drop7
