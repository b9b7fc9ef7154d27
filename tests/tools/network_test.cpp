#include <doctest/doctest.h>

#include "nnue/network_file.h"
#include "store/document.h"
#include "store/file.h"
#include "store/sha256.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"

namespace drop7::testing {

TEST_CASE("network info shows a file's shape and history, and refuses other files") {
  const TempFolder home;
  write_file(home / "a.d7n",
             network_bytes(Network({192, 48}), {99, {{0x01000000, 5}}, "first\nsecond\x1b[2J\n"}));
  const auto info_of = [&](const std::string& file) {
    return parse_json(run(home, {"drop7", "network", "info", file, "--format", "json"}).out);
  };
  const Node info = info_of("a.d7n");
  CHECK(info.at("width").integer() == 192);
  CHECK(info.at("moves_trained").integer() == 99);
  CHECK(info.at("sha256").text() == sha256_of_file(home / "a.d7n"));
  CHECK(info.at("runs").items().size() == 2);
  CHECK(contains(run(home, {"drop7", "network", "info", "a.d7n"}).out, "second?[2J"));
  CHECK(info_of(source_path("tests/formats/survival-v1.d7n")).at("kind").text() == "survival");

  CHECK(contains(run(home, {"drop7", "network", "info"}).out, load_network({})->sha256));
  CHECK(run(home, {"drop7", "network", "info", source_path("tests/formats/tables-v1.d7t")})
            .refused("not a network"));
}

}  // namespace drop7::testing
