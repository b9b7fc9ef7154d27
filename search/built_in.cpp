#include "d7p/outside_policy.h"
#include "evaluators.h"
#include "search/registry.h"
#include "search/selective/named.h"

namespace drop7 {

Registry built_in_names() {
  return {{DROP7_FAMILIES},
          {best_policy(value_family()), first_best_policy(value_family()), outside_policy()}};
}

}  // namespace drop7
