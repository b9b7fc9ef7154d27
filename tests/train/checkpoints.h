// Saving and resuming a learner without the run loop.
#pragma once

#include "train/checkpoint.h"

namespace drop7::testing {

inline Checkpoint checkpoint_of(Learner& learner, const fs::path& file) {
  learner.save(file, {}, make_envelope({}, learner));
  return read_checkpoint(file);
}

// The learner must have started from the checkpoint's file.
inline void take_up(Learner& learner, const Checkpoint& checkpoint) {
  MemorySource state(bytes_of(checkpoint.learner_state), "the state");
  learner.resume(state);
  state.require_end();
}

}  // namespace drop7::testing
