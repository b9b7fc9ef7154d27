#include "search/named/judge.h"

#include <fmt/format.h>

#include "drop7/error.h"
#include "search/named/names.h"
#include "search/wrapped_leaf.h"

namespace drop7 {

LoadedLeaf load_judge(const PolicySpec& spec, int depth) {
  const std::string name = usual_spelling(spec.policy);
  if (const std::optional<LeafFamily> family = parse_name(name).family;
      family && name != family->name && name != kBest) {
    throw UserError(fmt::format("a judge is a leaf, and would not search as {} does: name {}", name,
                                family->name));
  }
  LoadedLeaf judge = load_leaf(spec);
  if (depth == 1 || !judge.leaf->values_search_play()) return judge;
  if (spec.pinned.contains(kCurved) && spec.pinned.at(kCurved) != 0) {
    judge.leaf = std::make_shared<WrappedLeaf>(std::move(judge.leaf));
  } else {
    judge.info.parameters[kCurved] = 0;
  }
  return judge;
}

}  // namespace drop7
