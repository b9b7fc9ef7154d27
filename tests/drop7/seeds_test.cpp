#include "drop7/seeds.h"

#include <doctest/doctest.h>

#include "drop7/error.h"

namespace drop7::seeds_test {

TEST_CASE("seed ranges read as people write them, and never wrap") {
  CHECK(parse_seed_range("0XA52F2580: 1_000") == SeedRange{0xa52f2580, 1000});
  CHECK(parse_seed_range("1:16e6").count == 16'000'000);
  CHECK(parse_seed_range("1:0x1e3").count == 0x1e3);
  CHECK_THROWS_AS(parse_seed_range("1:1e64"), UserError);
  CHECK(parse_seed_range("0xffffffff:1").end() == 0x100000000);
  for (const char* text : {"0xffffffff:2", "0x100000000:1", "5", "5:-1", "0x:1", "1:2:3", ":",
                           "1:18446744073709551615"}) {
    CHECK_THROWS_AS(parse_seed_range(text), UserError);
  }
}

TEST_CASE("a seed that a spreadsheet has saved is read as it was, or refused") {
  CHECK(parse_seed_range("4096.0:1.5E+03") == SeedRange{4096, 1500});
  CHECK(parse_seed("a52f2580") == 0xa52f2580);
  CHECK(parse_seed("12e45678") == 0x12e45678);
  for (const char* text : {"1e6", "16777216", "16777216.0"})
    CHECK_THROWS_WITH(parse_seed(text), doctest::Contains("ambiguous"));
  for (const char* text : {"1.68E+07", "-5", "1.5"}) CHECK_THROWS_AS(parse_seed(text), UserError);
}

TEST_CASE("a range that only crosses into reserved seeds counts as reserved") {
  CHECK_NOTHROW(require_playable({0x7cffffff, 1}, false));
  CHECK_THROWS_AS(require_playable({0x7cffffff, 2}, false), UserError);
  CHECK_NOTHROW(require_playable({0x7cffffff, 2}, true));
  CHECK(is_allocatable({0xdfffffff, 1}));
  CHECK_FALSE(is_allocatable({0xdfffffff, 2}));
  CHECK_FALSE(is_allocatable({0x5eecffff, 2}));
  CHECK_FALSE(is_allocatable({0xa52f2580, 1}));
}

}  // namespace drop7::seeds_test
