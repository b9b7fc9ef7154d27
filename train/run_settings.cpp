#include "train/run_settings.h"

#include <fmt/format.h>

#include "drop7/error.h"
#include "play/block.h"

namespace drop7 {

void check_run_settings(const RunSettings& settings) {
  const ValidationSettings& validation = settings.validation;
  if (settings.seeds.count == 0) throw UserError("there are no seeds to train on");
  require_playable(make_seed_range(settings.seeds.start, settings.seeds.count),
                   settings.allow_protected_seeds);
  require_playable_block(make_seed_range(validation.seeds.start, validation.seeds.count),
                         settings.allow_protected_seeds);
  if (settings.seeds.overlaps(validation.seeds)) {
    throw UserError(fmt::format(
        "the validation seeds {} overlap the training seeds {}: choose another --validate-start",
        to_text(validation.seeds), to_text(settings.seeds)));
  }
  if (validation.plateau_window != 0 &&
      (validation.every_moves == 0 || validation.seeds.count == 0)) {
    throw UserError("the plateau rule needs validation points: give --validate-every");
  }
  if (validation.quick_every != 0 && validation.seeds.count == 0)
    throw UserError("--quick-every needs validation games");
  if (settings.moves == 0 || settings.games == 0)
    throw UserError("a run with a budget of 0 would learn nothing");
  if (!settings.moves && !settings.games && !settings.wall_seconds &&
      validation.plateau_window == 0) {
    throw UserError("the run needs a budget: give --moves, --games or --wall-seconds");
  }
}

}  // namespace drop7
