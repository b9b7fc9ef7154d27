#include <doctest/doctest.h>

#include "base/text/text.h"
#include "study/seeds.h"
#include "tests/support/golden.h"
#include "tests/support/screen_fixture.h"

namespace drop7::file_test {

using doctest::Contains;
using Names = std::vector<std::string>;

Experiment screen_of(const std::string& text) {
  const Study study = parse_study(text, "e.toml");
  return study.screen({study.models.size(), "model"});
}

template <class Item>
Names names_in(const std::vector<Item>& items) {
  Names names(items.size());
  std::ranges::transform(items, names.begin(), &Item::name);
  return names;
}

TEST_CASE("lists make arms, and a contrast pairs them where they agree") {
  const Experiment experiment = screen_of(R"(games = 8
[[arm]]
name = "a"
policy = ["fair-d1", "fair-d2"]
parameters = { solid_cells = [1, 2] }
[[arm]]
name = "b"
policy = ["fair-d2", "fair-d3"]
[[arm]]
policy = ["greedy", "fair-d1"]
[[contrast]]
candidate = "a policy=fair-d2 solid_cells=2"
reference = "b"
[[contrast]]
candidate = "B"
reference = "greedy"
[[contrast]]
candidate = "a"
reference = "fair-d1"
metric = "Moves"
[[target]]
arm = "b"
mean = 1)");
  REQUIRE(experiment.arms.size() == 8);
  CHECK(experiment.arms[1].name == "a policy=fair-d1 solid_cells=2");
  CHECK(experiment.arms[1].policy.parameters.at("solid_cells") == 2);
  CHECK(names_in(experiment.design.contrasts) ==
        Names{"a policy=fair-d2 solid_cells=2 - b policy=fair-d2", "b policy=fair-d2 - greedy",
              "b policy=fair-d3 - greedy", "a policy=fair-d1 solid_cells=1 - fair-d1, in moves",
              "a policy=fair-d1 solid_cells=2 - fair-d1, in moves"});
  CHECK(experiment.design.targets.size() == 2);
}

TEST_CASE("variants and replicates pass on to the models and arms that use them") {
  Study study = parse_study(R"(games = 8
[[model]]
name = "m"
train = "tables"
moves = 100
alpha = [0.5, 1]
replicates = 2
[[model]]
name = "z"
from = "m"
edit = "zeroed"
[[arm]]
name = "z"
policy = "ntuple-direct"
model = "z"
[[arm]]
policy = "greedy"
[[contrast]]
candidate = "z"
reference = "greedy")",
                            "e.toml");
  REQUIRE(study.models.size() == 8);
  CHECK(study.models[7].name() == "z from-alpha=1 #2");
  CHECK(study.models[7].folder == "models/z/2-2");
  CHECK(study.models[7].from == 3);
  const Design design = study.screen({8, "model"}).design;
  REQUIRE(design.contrasts.size() == 2);
  CHECK(design.contrasts[1].arms() ==
        Names{"z from-alpha=1 #1", "greedy", "z from-alpha=1 #2", "greedy"});

  choose_seeds(study, "nowhere");
  const auto seeds = [&](int model) { return study.models[model].seeds.value_or(SeedRange{}); };
  CHECK(seeds(0) == seeds(2));
  CHECK(seeds(0).count != 0);
  CHECK_FALSE(seeds(0).overlaps(seeds(1)));
}

TEST_CASE("a mistake anywhere is refused by its line, with nothing leased or written") {
  const std::string start = R"(seeds = "0x01000000:8"
[[model]]
name = "m"
train = "tables"
layout = "cols"
moves = 1e12
[[arm]]
name = "a"
policy = "ntuple-direct"
model = "m"
)";
  const std::string model = "[[model]]\nname = 'n'\ntrain = 'tables'\n";
  const std::string arm = "[[arm]]\npolicy = 'ntuple-d1'\n";
  const std::vector<std::array<std::string, 3>> mistakes = {
      {model + "movs = 9", "line 14", "moves"},
      {model + "moves = 9\nalpha = 0", "line 15", "learn nothing"},
      {model + "moves = 9\nlayout = 'win99'", "line 15", "win99"},
      {model + "moves = 9\nfrom = 'x'", "line 15", "no earlier [[model]]"},
      {model + "moves = 9\nfrom = 'm'\nlayout = 'rows'", "line 11", "cols"},
      {model + "moves = 9\nout = 'x'", "line 15", "study's own"},
      {model + "moves = 9\nalpha = [1, 1]", "line 15", "twice"},
      {model + "moves = 9\nseeds_start = 0x01000004", "line 1:", "overlap"},
      {model, "line 11", "needs a budget"},
      {"[[model]]\nname = '../n'", "line 12", "slash"},
      {"[[model]]\nname = 'M'", "line 12", "two models"},
      {"[[model]]\nname = 'n'\nedit = 'zeroed'", "line 11", "needs 'from'"},
      {"[[model]]\nname = 'n'\nfrom = 'm'\nedit = 'zero'", "line 14", "zeroed"},
      {arm + "model = 'n'", "line 13", "no earlier [[model]]"},
      {arm + "model = 'm'\nblend = [0.5, 2]", "line 14", "0 to 1"},
      {arm + "model = 'm'\nchoose_on = 4", "line 14", "nothing to choose"},
      {arm + "model = 'm'\nparameters = { paths = 2 }", "line 12", "paths"},
      {"[[arm]]\nmodel = 'm'\npolicy = 'value-d1'", "line 13", "cannot play the model 'm'"},
      {"[[arm]]\nmodel = 'm'\npolicy = 'ntupel-d1'", "line 13", "ntupel"},
      {"[[contrast]]\ncandidate = 'a'\nreference = 'b'", "line 13", "'b'"},
      {"[[contrast]]\ncandidate = 'a'\nreference = 'a'\nmetric = 'luck'", "line 14", "occupancy"}};
  const testing::Lab lab;
  for (const auto& [ending, line, cause] : mistakes) {
    std::string complaint;
    try {
      lab.start(start + ending, "run");
    } catch (const UserError& error) {
      complaint = error.what();
    }
    CHECK(complaint.c_str() == Contains(line.c_str()));
    CHECK(complaint.c_str() == Contains(cause.c_str()));
    CHECK_FALSE(fs::exists(lab / "run"));
    CHECK_FALSE(fs::exists(lab.ledger()));
  }
}

TEST_CASE("every experiment that ships reads, and its page lists it") {
  const std::string page = read_text_file(testing::source_path("experiments/README.md"));
  for (const auto& entry : fs::directory_iterator(testing::source_path("experiments"))) {
    const std::string name = entry.path().filename();
    if (entry.path().extension() != ".toml") continue;
    CHECK(page.c_str() == Contains(name.c_str()));
    if (name != "rate-sweep.toml") CHECK_NOTHROW(screen_of(read_text_file(entry.path())));
  }
  CHECK(screen_of(read_text_file(testing::source_path("experiments/fill-buckets.toml")))
            .arms.size() == 11);
}

}  // namespace drop7::file_test
