// Players' names, which must be told apart by eye. ICU says which characters look alike.
#pragma once

#include <string>
#include <vector>

namespace drop7::web {

// The name in its composed form, with one space between its words. Throws UserError if it is too
// long, shows nothing, or has a character that hides or reorders others.
std::string tidy_name(const std::string& typed);

// Throws Refusal if the name looks like one of those, or like a built-in policy's.
void require_unlike(const std::string& name, const std::vector<std::string>& taken);

}  // namespace drop7::web
