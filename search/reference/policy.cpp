#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/machine.h"
#include "drop7/error.h"
#include "search/reference_search.h"
#include "search/spec.h"

namespace drop7 {
namespace {

class ReferencePolicy final : public Policy {
 public:
  ReferencePolicy(LoadedLeaf leaf, const SearchShape& shape, int threads)
      : leaf_(std::move(leaf)), shape_(shape), threads_(threads) {
    std::string& name = leaf_.info.name;
    name.insert(std::min(name.find(" ["), name.size()),
                fmt::format("-d{}s{}", shape.depth, shape.strata));
  }

  Decision decide_among(const Position& position, ColumnSet allowed) const override {
    SearchCounts counts;
    return reference_search(*leaf_.leaf, shape_, threads_, position, allowed, counts);
  }

  PolicyInfo info() const override { return leaf_.info; }

 private:
  LoadedLeaf leaf_;
  SearchShape shape_;
  int threads_;
};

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
  return std::make_shared<ReferencePolicy>(std::move(leaf), SearchShape{depth, strata}, threads);
}

}  // namespace drop7
