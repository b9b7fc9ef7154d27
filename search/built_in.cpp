#include "search/fair_leaf.h"
#include "search/registry.h"
#include "search/table_leaf.h"

namespace drop7 {

Registry built_in_names() {
  Registry names;
  names.leaves.push_back(fair_family());
  names.leaves.push_back(table_family());
  return names;
}

}  // namespace drop7
