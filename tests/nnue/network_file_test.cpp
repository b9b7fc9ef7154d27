#include "nnue/network_file.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <ostream>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "drop7/error.h"
#include "nnue/value/network.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"

namespace drop7::network_file_test {
namespace {

// Its value is 17,000 points for each disc on the board but those in the centre, which count twice.
ValueNetwork counting_network() {
  ValueNetwork network({64, 16});
  const int partner = LineLayout(64).columns.channels / 2;
  for (int f = feature::kDisc.first; f < feature::kDisc.end(); ++f) network.row(f)[0] = 128;
  network.row(feature::kBias(0))[partner] = kActivationScale;
  network.mix_weights[kMixOwn * 64] = kMixScale / 2;
  network.mix_weights[kMixShared * 64 + partner] = kMixScale / 2;
  network.output_weights[0] = static_cast<int>(1.6 * kOutputWeightScale);
  network.revise();
  return network;
}

double opening_value(const ValueNetwork& network) {
  const Position opening = opening_position();
  double points = 0;
  evaluate(network, {&opening, 1}, {&points, 1});
  return points;
}

std::string refusal(const std::string& bytes) {
  try {
    parse_network<ValueNetwork>(bytes_of(bytes), "model");
  } catch (const UserError& error) {
    return error.what();
  }
  return "accepted";
}

// With one byte changed, and the checksum made to fit.
std::string altered(std::string bytes, std::size_t at, char value) {
  bytes[at] = value;
  bytes.resize(bytes.size() - sizeof(Digest));
  Sha256 digest;
  digest.write_text(bytes);
  return bytes + std::string(text_of(digest.digest()));
}

}  // namespace

TEST_CASE("a network comes back from its file with its values and its history") {
  const std::string bytes = network_bytes(counting_network(), {99, {{0x01000000, 5}}, "a recipe"});
  const NetworkFile<ValueNetwork> file = parse_network<ValueNetwork>(bytes_of(bytes), "model");
  CHECK(opening_value(file.network) == doctest::Approx(8 * kRisePoints).epsilon(1e-3));
  CHECK(file.history.moves == 99);
  CHECK(file.history.seeds_read == std::vector<SeedRange>{{0x01000000, 5}});
  CHECK(file.sha256 == sha256_of(bytes_of(bytes)));
  CHECK(network_bytes(file.network, file.history) == bytes);
}

TEST_CASE("a damaged, short, newer or outsized network is refused") {
  const std::string bytes = network_bytes(counting_network(), {});
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string flipped = bytes;
    flipped[at] ^= 1;
    CHECK(refusal(flipped) != "accepted");
    CHECK(refusal(bytes.substr(0, at)) != "accepted");
  }
  CHECK(testing::contains(refusal(altered(bytes, 8, 2)), "version 2"));
  CHECK(testing::contains(refusal(altered(bytes, 12, 9)), "kind of network"));
  CHECK(testing::contains(refusal(altered(bytes, 19, 64)), "width"));

  ValueNetwork heavy = counting_network();
  heavy.sum_weights[0] = static_cast<std::int16_t>(heavy.shape().most_hidden_weight() + 1);
  CHECK(testing::contains(refusal(network_bytes(heavy, {})), "past its limit"));
}

TEST_CASE("a version 1 network keeps its values, saved again or not") {
  const std::string bytes = read_file(testing::source_path("tests/formats/value-v1.d7n"));
  const NetworkFile<ValueNetwork> file = parse_network<ValueNetwork>(bytes_of(bytes), "model");
  const NetworkFile<ValueNetwork> again =
      parse_network<ValueNetwork>(bytes_of(network_bytes(file.network, file.history)), "copy");
  const Position position = parse_position(std::string(31, '0') + "500000293008888888", "4", "2");
  for (const ValueNetwork* network : {&file.network, &again.network}) {
    double points = 0;
    evaluate(*network, {&position, 1}, {&points, 1});
    CHECK(points == doctest::Approx(287'277.069).epsilon(1e-8));
  }
}

TEST_CASE("a version 1 network with the error output keeps its value and its error") {
  const auto file =
      read_network<ValueNetwork>(testing::source_path("tests/formats/value-error-v1.d7n"));
  REQUIRE(file.network.shape().predicts_error);
  const Position position = parse_position(std::string(31, '0') + "500000293008888888", "4", "2");
  double points = 0;
  double error = 0;
  evaluate(file.network, {&position, 1}, {&points, 1}, {&error, 1});
  CHECK(points == doctest::Approx(297'510).epsilon(1e-5));
  CHECK(error == doctest::Approx(3031.73).epsilon(1e-5));
}

TEST_CASE("a version 1 network with inputs keeps its value, and one that cannot be read says why") {
  const std::string bytes = read_file(testing::source_path("tests/formats/value-inputs-v1.d7n"));
  auto file = parse_network<ValueNetwork>(bytes_of(bytes), "model");
  CHECK(file.network.input_names() == std::vector<std::string>{"numbers", "popping"});
  CHECK(opening_value(file.network) == doctest::Approx(374'913).epsilon(1e-5));
  std::ranges::fill(file.network.rows.span().subspan(std::size_t{128} * kBasicFeatureCount), 0);
  file.network.revise();
  CHECK(opening_value(file.network) != doctest::Approx(374'913).epsilon(1e-5));
  const std::size_t name = bytes.find("numbers");
  CHECK(testing::contains(refusal(altered(bytes, name, 'l')), "no input"));
  CHECK(testing::contains(refusal(altered(bytes, name + 7, 1)), "other sizes"));
}

TEST_CASE("the built-in network is the one that its page describes") {
  const auto file = load_network({});
  CHECK(file->sha256 == sha256_of_file(testing::source_path("models/best.d7n")));
  const std::string page = read_file(testing::source_path("models/README.md"));
  CHECK(testing::contains(page, file->sha256));
  for (const SeedRange& seeds : file->history.seeds_read) {
    CHECK(testing::contains(page, to_text(seeds)));
  }
}

}  // namespace drop7::network_file_test
