#include "tests/support/golden.h"

#include <fstream>
#include <stdexcept>

namespace drop7::testing {
namespace {

std::vector<std::string> split_fields(const std::string& line) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == ',' && !quoted) {
      fields.emplace_back();
    } else if (c != '\r') {
      fields.back() += c;
    }
  }
  return fields;
}

}  // namespace

std::filesystem::path source_path(const std::filesystem::path& relative) {
  return DROP7_SOURCE_DIR / relative;
}

std::vector<GoldenRow> golden_rows(const std::string& file) {
  std::ifstream in(source_path("tests/golden") / file);
  std::string line;
  std::getline(in, line);
  const auto names = split_fields(line);
  std::vector<GoldenRow> rows;
  while (std::getline(in, line)) {
    const auto fields = split_fields(line);
    GoldenRow& row = rows.emplace_back();
    for (std::size_t i = 0; i < names.size(); ++i) row[names[i]] = fields.at(i);
  }
  if (rows.empty()) throw std::runtime_error("no golden rows in " + file);
  return rows;
}

}  // namespace drop7::testing
