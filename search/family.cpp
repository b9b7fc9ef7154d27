#include "search/family.h"

#include <fmt/format.h>

#include "drop7/error.h"

namespace drop7 {

void Parameter::require_within(double value) const {
  if (value >= least && value <= most) return;
  throw UserError(fmt::format("{} must be from {:g} to {:g}, not {}", name, least, most, value));
}

std::string Parameter::range_text() const {
  return fmt::format("{:g} to {:g}{}{}", least, most, whole ? ", whole" : "",
                     needs.empty() ? "" : "; needs " + needs);
}

std::shared_ptr<const Policy> policy_of(
    PolicyInfo info, std::function<Decision(const Position&, ColumnSet)> decide) {
  struct FunctionPolicy final : Policy {
    Decision decide_among(const Position& position, ColumnSet allowed) const override {
      return function(position, allowed);
    }
    PolicyInfo info() const override { return record; }

    std::function<Decision(const Position&, ColumnSet)> function;
    PolicyInfo record;
  };
  const auto policy = std::make_shared<FunctionPolicy>();
  policy->function = std::move(decide);
  policy->record = std::move(info);
  return policy;
}

double LeafFamily::usual_beta(std::size_t depth) const {
  if (usual_betas.empty()) return PolicyInfo().usual_beta;
  return usual_betas[std::min(depth, usual_betas.size()) - 1];
}

}  // namespace drop7
