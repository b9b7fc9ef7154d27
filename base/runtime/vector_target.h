// Picks among the versions of a function that Highway compiled. Highway's own way to force a
// version holds for the whole process, a host's use of Highway included; this one holds for a call.
#pragma once

#include <hwy/targets.h>

#include <cstddef>
#include <cstdint>

namespace drop7 {

// An index into Highway's dispatch tables, or 0 for the best that the processor has. run_workers
// passes it on.
inline thread_local std::size_t forced_dispatch_index = 0;

// While this lives, the thread's calls use `target`, one of hwy::SupportedAndGeneratedTargets().
class VectorTargetScope {
 public:
  explicit VectorTargetScope(std::int64_t target) {
    hwy::ChosenTarget chosen;
    chosen.Update(target);
    forced_dispatch_index = chosen.GetIndex();
  }
  VectorTargetScope(VectorTargetScope&&) = delete;
  ~VectorTargetScope() { forced_dispatch_index = outer_; }

 private:
  std::size_t outer_ = forced_dispatch_index;
};

template <class Function, std::size_t Versions>
Function* dispatched(Function* const (&table)[Versions]) {
  if (Versions == 1) return table[0];
  return table[forced_dispatch_index != 0 ? forced_dispatch_index
                                          : hwy::GetChosenTarget().GetIndex()];
}

// In place of HWY_DYNAMIC_DISPATCH.
#define DROP7_DISPATCH(function) dispatched(HWY_DISPATCH_TABLE(function))

}  // namespace drop7
