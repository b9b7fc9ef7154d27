#include "base/text/document.h"

#include <doctest/doctest.h>

#include <cmath>

namespace drop7::text_document_test {

TEST_CASE("a document reads back as it was written") {
  const Node written = Node::table({{"name", "</script> \"é\"\n"},
                                    {"third", 1.0 / 3},
                                    {"large", INT64_MAX},
                                    {"undefined", std::nan("")},
                                    {"list", Node::list(std::vector{true, false})}});
  const Node read = parse_json(to_json(written));
  CHECK_FALSE(first_difference(written, read));
  CHECK(read.at("third").real() == 1.0 / 3);
  CHECK(read.at("large").integer() == INT64_MAX);
  CHECK(read.find("undefined") == nullptr);
}

TEST_CASE("JSON may have comments, and keys in any letter case") {
  const Node node =
      parse_json("{\n\"Move-Cap\":\t1000, // it's \"long\n\"on\": true, \"t\": \"A_1_2,]\"\n}");
  CHECK(node.at("move_cap").integer() == 1000);
  CHECK(node.at("on").boolean());
  CHECK(Node("1_000").integer() == 1000);
  CHECK(Node("0.5").real() == 0.5);
  CHECK(node.at("t").text() == "A_1_2,]");
}

TEST_CASE("a complaint about a document names the line") {
  const Node node = parse_json("{\n\"games\": 1.5\n,\"scoer\": 2,\n\"a\": 1,\n\"A\": 2}");
  CHECK_THROWS_WITH(node.at("games").integer(), "line 2: 'games' must be a whole number");
  CHECK_THROWS_WITH(node.at("score"), "line 3: 'score' is missing; the nearest key is 'scoer'");
  CHECK_THROWS_WITH(node.at("a"), "line 5: 'a' is given twice");
  CHECK_THROWS_WITH(parse_json("[1,\n2\n3]"), doctest::Contains("line 3: this is not JSON"));
  CHECK_THROWS_WITH(parse_json(std::string(100000, '[')), doctest::Contains("nested too deeply"));
  CHECK_THROWS_WITH(parse_json(R"({"format": "f", "version": 2})").require_format("f", 1),
                    doctest::Contains("newer"));
}

TEST_CASE("the first difference between documents is located") {
  const Node a = parse_json(R"({"arms": [{"x": 1}, {"x": 2}]})");
  const Node b = parse_json(R"({"arms": [{"x": 1}, {"x": 2.001}]})");
  CHECK(first_difference(a, b).value_or(Difference{}).place == "arms[1].x");
  CHECK_FALSE(first_difference(a, b, 0.01));
  CHECK(first_difference(a, parse_json(R"({"arms": [{"x": 1}]})")).value_or(Difference{}).place ==
        "arms[1]");
}

}  // namespace drop7::text_document_test
