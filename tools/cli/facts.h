#pragma once

#include "base/text/keys.h"
#include "base/text/table.h"

namespace drop7 {

// As text, json or csv.
void print_table(const Table& table, const std::string& format);
// The header of the CSV of such rows.
std::string csv_header(const Row& row);

// Prints a table of truths, whole numbers, texts and lists of texts, as JSON or for people.
void print_facts(const Node& facts, const std::string& format);

}  // namespace drop7
