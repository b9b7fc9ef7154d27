#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/machine.h"
#include "drop7/error.h"
#include "search/family.h"
#include "search/reference_search.h"

namespace drop7 {
namespace {

void require_count(std::string_view what, int count, int most) {
  if (count < 1 || count > most) {
    throw UserError(fmt::format("a search's {} must be from 1 to {}", what, most));
  }
}

}  // namespace

void require_within_limits(const SearchShape& shape) {
  require_count("depth", shape.depth, kMaxDepth);
  require_count("strata", shape.strata, kMaxStrata);
}

std::shared_ptr<const Policy> make_reference_policy(LoadedLeaf leaf, int depth, int strata,
                                                    int threads) {
  require_within_limits({depth, strata});
  require_count("threads", threads, kMaxThreads);
  std::string& name = leaf.info.name;
  name.insert(std::min(name.find(" ["), name.size()), fmt::format("-d{}s{}", depth, strata));
  return policy_of(leaf.info, [=, own = leaf.leaf](const Position& position, ColumnSet allowed) {
    SearchCounts counts;
    return reference_search(*own, {depth, strata}, threads, position, allowed, counts);
  });
}

}  // namespace drop7
