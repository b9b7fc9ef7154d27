#pragma once

#include <span>
#include <string>

#include "base/text/document.h"
#include "drop7/seeds.h"

namespace drop7 {

Node seed_list(std::span<const SeedRange> ranges);

// Prints a table of truths, whole numbers, texts and lists of texts, as JSON or for people.
void print_facts(const Node& facts, const std::string& format);

}  // namespace drop7
