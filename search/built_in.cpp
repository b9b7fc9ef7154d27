#include "search/fair_leaf.h"
#include "search/registry.h"

namespace drop7 {

Registry built_in_names() {
  Registry names;
  names.leaves.push_back(fair_family());
  return names;
}

}  // namespace drop7
