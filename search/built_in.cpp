#include "fair/leaf.h"
#include "nnue/survival_leaf.h"
#include "ntuple/leaf.h"
#include "search/registry.h"
#include "search/value_policies.h"

namespace drop7 {

Registry built_in_names() {
  Registry names;
  names.leaves.push_back(fair_family());
  names.leaves.push_back(table_family());
  names.leaves.push_back(value_family());
  names.leaves.push_back(survival_family());
  names.policies.push_back(selective_policy("best", "value"));
  names.policies.push_back(selective_policy("ntuple-selective", "ntuple"));
  return names;
}

}  // namespace drop7
