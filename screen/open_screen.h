// Opening a screen's block, or taking up one that is open.
#pragma once

#include <functional>

#include "screen/experiment.h"
#include "screen/players.h"
#include "screen/records/opening.h"
#include "screen/screen.h"

namespace drop7 {

struct OpenedScreen {
  Plan plan;
  Opening opening;
};

// Throws UserError unless the folder's two files are whole and belong together.
OpenedScreen read_opened_screen(const fs::path& folder);

// The experiment, with the players and the judge that its names stood for in `plan`.
Experiment as_planned(Experiment experiment, const Plan& plan);
// The same for the screen that was opened in the folder, or in another shard's, if there is one.
// A new screen is refused here for its idle key.
Experiment as_opened(Experiment experiment, const ScreenSettings& settings);

// Throws UserError, naming what changed, unless the experiment and its players are those of
// `stored`.
void require_same_screen(const OpenedScreen& stored, const Experiment& experiment,
                         const Players& players, const fs::path& folder, int threads);

// The first time, in this order: reserves the block, writes the preregistration, runs the gates,
// records the players' behaviour, calls `before_opening` and opens the block. Later, it checks that
// the plan and the players are the same. The caller holds the folder's lock. `checked` is another
// shard whose checks this process has just made.
OpenedScreen open_screen(const Experiment& experiment, const Players& players,
                         const ScreenSettings& settings,
                         const std::function<void(const OpenedScreen&)>& before_opening,
                         const std::optional<OpenedScreen>& checked = {});

// What a run's folder keeps of its experiment: the file as it was typed, and where its models were.
void keep_sources(const Experiment& experiment, const fs::path& folder);

// Throws UserError if the folder does not say.
PolicySpec source_of_arm(const fs::path& folder, std::size_t arm);

}  // namespace drop7
