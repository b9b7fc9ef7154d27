#include "tests/fuzz/parsers.h"

#include <doctest/doctest.h>

#include <random>

#include "drop7/error.h"

namespace drop7::testing::parsers_test {
namespace {

// Any other exception fails the test.
bool is_refused(const Parser& parser, std::string_view input) {
  try {
    parser.parse(input);
    return false;
  } catch (const UserError&) {
    return true;
  }
}

std::string damaged(std::string input, std::mt19937& random) {
  // Headers are where a byte matters most.
  const std::size_t at =
      random() % (random() % 2 == 0 ? std::min<std::size_t>(input.size(), 96) : input.size());
  switch (random() % 4) {
    case 0: return input.substr(0, at);
    case 1: return input.erase(at, 1 + random() % 8);
    case 2: return input.replace(at, 4, 4, '\xff');
    default: return input.replace(at, 1, 1, static_cast<char>(random()));
  }
}

TEST_CASE("every parser takes its sample, and takes or refuses damaged copies") {
  for (const Parser& parser : parsers()) {
    CAPTURE(parser.name);
    CHECK(is_refused(parser, parser.sample) != parser.takes_sample);
    std::mt19937 random(1);
    int refusals = 0;
    for (int trial = 0; trial < 150; ++trial) {
      CAPTURE(trial);
      CHECK_NOTHROW(refusals +=
                    static_cast<int>(is_refused(parser, damaged(parser.sample, random))));
    }
    // An engine answers a bad line, and reads on.
    CHECK((refusals == 0) == (parser.name == "d7p"));
  }
}

}  // namespace
}  // namespace drop7::testing::parsers_test
