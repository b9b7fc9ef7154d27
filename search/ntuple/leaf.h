#pragma once

// N-tuple tables as a leaf, and played directly: the names ntuple-dDsS and ntuple-direct.

#include "ntuple/model.h"
#include "search/family.h"

namespace drop7 {

std::shared_ptr<const Leaf> make_table_leaf(std::shared_ptr<const Tables> tables);

// It owns nothing, so that a leaf which is kept too long cannot keep outgrown tables in memory.
std::shared_ptr<const Leaf> borrow_table_leaf(const Tables& tables);

std::shared_ptr<const Policy> make_direct_policy(std::shared_ptr<const Tables> tables,
                                                 PolicyInfo info);

// The tables of `spec.weights`. All who hold the same file share one copy. Throws UserError.
std::shared_ptr<const TableFile> load_table_file(const PolicySpec& spec);

LeafFamily ntuple_family();

}  // namespace drop7
