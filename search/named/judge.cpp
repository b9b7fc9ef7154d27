#include "search/named/judge.h"

#include <fmt/format.h>

#include "drop7/error.h"
#include "search/named/names.h"

namespace drop7 {
namespace {

// The same values, taken for those of one-ply play.
class OnePlyLeaf final : public Leaf {
 public:
  explicit OnePlyLeaf(std::shared_ptr<const Leaf> leaf) : leaf_(std::move(leaf)) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    leaf_->evaluate(positions, values);
  }
  bool reads_next_disc() const override { return leaf_->reads_next_disc(); }
  bool estimates_points_to_come() const override { return leaf_->estimates_points_to_come(); }

 private:
  std::shared_ptr<const Leaf> leaf_;
};

}  // namespace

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
    judge.leaf = std::make_shared<OnePlyLeaf>(std::move(judge.leaf));
  } else {
    judge.info.parameters[kCurved] = 0;
  }
  return judge;
}

}  // namespace drop7
