#include "evaluators.h"
#include "search/d7p/outside_policy.h"
#include "search/named/names.h"
#include "search/registry.h"
#include "search/tree/named.h"

namespace drop7 {

Registry built_in_names() {
  NamedPolicy best = tree_policy(value_family());
  best.name = kBest;
  return {{DROP7_FAMILIES}, {best, outside_policy()}};
}

}  // namespace drop7
