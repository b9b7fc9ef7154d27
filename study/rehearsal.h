// Trying every step of a study on stand-ins for its models. Neither function writes in the study's
// folder or in the ledger. Both throw UserError for whatever a step would refuse.
#pragma once

#include "screen/screen.h"
#include "study/models/workshop.h"
#include "study/study.h"

namespace drop7 {

// With untrained stand-ins, which takes a moment.
void rehearse_steps(const Study& study, const Workshop& workshop, const ScreenJob& job);

// With each trained for a little, to say what time, memory and disk the steps will take.
std::string forecast_steps(const Study& study, const Workshop& workshop, const ScreenJob& job,
                           int ranks);

}  // namespace drop7
