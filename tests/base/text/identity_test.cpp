#include "base/text/identity.h"

#include <doctest/doctest.h>

namespace drop7::text_identity_test {
namespace {

TEST_CASE("a changed run is told by its first difference") {
  const auto change = [](const char* was, const char* now) {
    return what_changed(parse_json(was), parse_json(now)).value_or("none");
  };
  CHECK(change(R"({"a": 1, "b": "x"})", R"({"a": 1, "b": "x"})") == "none");
  CHECK(change(R"({"a": 1, "c": 2})", R"({"a": 1, "b": 5, "c": 2})") ==
        "b has changed from nothing to 5");
  CHECK(change(R"({"a": 1, "b": 5, "c": 2})", R"({"a": 1, "c": 2})") ==
        "b has changed from 5 to nothing");
  CHECK(what_changed(parse_json(R"({"arm": [{"beta": 1}]})"),
                     parse_json(R"({"arm": [{"beta": 0.5}]})")) ==
        "arm[0].beta has changed from 1 to 0.5");
}

TEST_CASE("JSON on one line keeps the spaces in its texts") {
  const char* line = R"({"a": {"b": [1, {"c": "two  words\n"}]}, "d": []})";
  CHECK(to_json_line(parse_json(line)) == line);
}

}  // namespace
}  // namespace drop7::text_identity_test
