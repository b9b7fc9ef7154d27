#include "d7p/outside_policy.h"
#include "evaluators.h"
#include "search/named/best.h"
#include "search/registry.h"

namespace drop7 {

Registry built_in_names() {
  return {{DROP7_FAMILIES}, {best_policy(), first_best_policy(), outside_policy()}};
}

}  // namespace drop7
