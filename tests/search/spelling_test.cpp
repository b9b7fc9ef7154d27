#include "search/spelling.h"

#include <doctest/doctest.h>

#include "base/text/document.h"
#include "base/text/text.h"

namespace drop7::spelling_test {
namespace {

TEST_CASE("a policy's text, its table and its flags say the same") {
  const std::string text = "best weights='runs/my run/final.d7n' blend=0.5 effort=quick paths=14";
  const PolicySpec spec =
      parse_policy(" best\tEffort=Quick\u00a0paths=14 weights=runs/my run/final.d7n blend=.5");
  CHECK(policy_text(spec) == text);
  CHECK(policy_text(parse_policy(text)) == text);
  CHECK(policy_text(
            read_policy(parse_toml("policy = 'best blend=0.5'\nweights = 'my "
                                   "run/final.d7n'\neffort = 'quick'\nparameters = { paths = 14 }"),
                        "runs")) == text);
  CHECK(join(policy_flags(spec, "--versus", "--versus-"), "|") ==
        "--versus|best|--versus-weights|runs/my "
        "run/final.d7n|--versus-blend|0.5|--versus-effort|quick|--versus-set|paths=14");
}

TEST_CASE("an outside program's command is kept whole, and its settings come first") {
  const std::string text = "weights='a b.pt' timeout_seconds=5 d7p:Engine  --mode=Fast weights=c";
  const PolicySpec spec = parse_policy(text);
  CHECK(spec.policy == "d7p:Engine  --mode=Fast weights=c");
  CHECK(spec.weights == "a b.pt");
  CHECK(policy_text(spec) == text);

  PolicySpec player;
  std::map<std::string, std::string> own = {{"random", "0"}, {"share", "1"}};
  apply_policy_text(player, "share=2 d7p:engine x=1 random=0.1", &own);
  CHECK(player.policy == "d7p:engine x=1");
  CHECK(own == decltype(own){{"random", "0.1"}, {"share", "2"}});
}

TEST_CASE("a setting that is given twice or is no number is refused") {
  CHECK_THROWS_WITH(parse_policy("best effort=quick effort=deep"), "'effort' is set twice");
  for (const char* text : {"best effort=", "best price = 3", "best weights="})
    CHECK_THROWS_WITH(parse_policy(text), doctest::Contains("not like NAME=VALUE"));
  CHECK_THROWS_WITH(parse_policy("best efort=quick"), doctest::Contains("did you mean 'effort'"));
  CHECK_THROWS_WITH(parse_policy("value-d1 blend=2"), "blend must be from 0 to 1, not 2");
  CHECK_THROWS_WITH(read_policy(parse_toml("policy = 'best paths=1'\nparameters.paths = 2"), ""),
                    "line 2: 'paths' is set twice");
}

TEST_CASE("a file's name may hold a space and then an equals sign") {
  CHECK(parse_policy("fair-d1 weights=run 2/a=b.txt roughness=1").weights == "run 2/a=b.txt");
  CHECK(parse_policy("fair-d1 weights=\"run  a=b.txt\" roughness=1").weights == "run  a=b.txt");
}

}  // namespace
}  // namespace drop7::spelling_test
