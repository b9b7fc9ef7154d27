// A suite: positions with a model's value of each column, as CSV (see docs/formats.md).
#pragma once

#include <string>
#include <vector>

#include "base/files/path.h"
#include "drop7/seeds.h"
#include "search/root.h"

namespace drop7 {

struct SuitePosition {
  Position position;
  ColumnValues values{};
  std::optional<std::uint32_t> seed{};  // of the game that it comes from
  std::string move{};
  std::string player{};
  std::string labels{};     // how the values were made
  std::string own_cells{};  // as CSV, each after a comma
};

struct Suite {
  std::string name;
  std::string sha256;  // of its positions and values, however the file was saved
  std::vector<SuitePosition> positions;
  std::vector<std::string> own_columns{};  // a user's, which are written back

  // Those that it names.
  std::vector<SeedRange> seeds() const;
};

enum class Labels { kNeeded, kIgnored };

// All throw UserError, naming the line. An empty path is the built-in suite. A file may be zstd.
Suite parse_suite(std::string_view text, const std::string& name, Labels labels = Labels::kNeeded);
Suite read_suite(const fs::path& file, Labels labels = Labels::kNeeded);
Suite builtin_suite();

// Compressed if the name ends in .zst.
void write_suite(const fs::path& file, const Suite& suite);

}  // namespace drop7
