#include "base/text/keys.h"

#include <doctest/doctest.h>

#include <map>

#include "base/text/table.h"

namespace drop7::keys_test {
namespace {

enum class Side { kLeft, kRight };
std::vector<std::string> names_of(Side /*side*/) { return {"left", "right"}; }

struct Part {
  SeedRange seeds;
  Side side = Side::kLeft;
};

void describe(Keys& keys, Part& part) {
  keys("seeds", part.seeds);
  keys.optional("side", part.side);
}

struct Whole {
  int version = 0;
  std::uint32_t count = 7;
  std::optional<double> share;
  std::vector<Part> parts;
  std::map<std::string, bool> flags;
};

void describe(Keys& keys, Whole& whole) {
  const int version = keys.format("whole", 2);
  if (keys.is_reading()) whole.version = version;
  keys.optional("count", whole.count);
  keys("share", whole.share, 0, 1);
  keys("parts", whole.parts);
  keys.optional("flags", whole.flags);
}

Whole read_whole(const std::string& members) {
  return from_json<Whole>(R"({"format": "whole", "version": 1,)" + members + "}", "file");
}

TEST_CASE("one description writes a record and reads it back") {
  const Whole whole{0, 9, 0.5, {{{16, 2}, Side::kRight}}, {{"a", true}}};
  const std::string json = to_json_line(to_node(whole));
  CHECK(json == R"({"format": "whole", "version": 2, "count": 9, "share": 0.5, "parts": )"
                R"([{"seeds": "0x00000010:2", "side": "right"}], "flags": {"a": true}})");
  CHECK(to_json_line(to_node(from_json<Whole>(json, "file"))) == json);

  const Whole least = read_whole(R"("parts": [])");
  CHECK((least.version == 1 && least.count == 7 && !least.share));
}

TEST_CASE("a record that is wrong is refused by its file, line and key") {
  for (const auto& [members, complaint] :
       {std::pair<const char*, const char*>(R"("count": 1)", "file: line 1: 'parts' is missing"),
        {R"("parts": [], "count": -1)", "'count' must be from 0 to 4294967295"},
        {R"("parts": [], "share": 2)", "'share' must be from 0 to 1"},
        {R"("parts": [{"seeds": "1:1", "side": "up"}])", R"('side' must be "left" or "right")"}}) {
    const std::string json = members;
    CHECK_THROWS_WITH(read_whole(json), doctest::Contains(complaint));
  }
}

TEST_CASE("a table gives people its headed columns, and scripts its keyed ones") {
  Table table;
  for (const std::optional<double> mean : {std::optional(1234.5678), std::optional<double>()})
    table.push_back({{"name", "arm", "a"},
                     {"mean", "mean", mean, decimals<1>},
                     {"hidden", "", true},
                     {"", "empty", ""},
                     figure("range", "1 to 2")});
  CHECK(table_text(table) == "arm    mean   range\na    1234.6  1 to 2\na         -  1 to 2\n");
  CHECK(to_json_line(table_node(table)) == R"([{"name": "a", "mean": 1234.5678, "hidden": true}, )"
                                           R"({"name": "a", "mean": null, "hidden": true}])");
}

}  // namespace
}  // namespace drop7::keys_test
