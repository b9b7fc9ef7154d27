// The seeds of a study's steps. They follow from the file, and not from chance, so that anyone who
// runs it makes the same models and choices. They lie below those that a ledger hands to a screen.
#pragma once

#include "study/study.h"

namespace drop7 {

// Gives seeds to each model that names none, and to each choice. A model that has begun in `out`
// keeps its own. Throws UserError if seeds would serve two roles, or rivals are validated unalike.
void choose_seeds(Study& study, const fs::path& out);

// Enters them in the ledger, once. Throws UserError.
void lease_seeds(const Study& study, const fs::path& out, const fs::path& ledger);

}  // namespace drop7
