#include "ntuple/layout.h"

#include <doctest/doctest.h>

#include <cmath>
#include <ostream>

#include "drop7/error.h"
#include "tests/support/temp_folder.h"

namespace drop7::layout_test {
namespace {

std::string refusal(std::string_view text) {
  try {
    return "accepted as " + Layout(text).text();
  } catch (const UserError& error) {
    return error.what();
  }
}

TEST_CASE("a layout's parts may come in any order, case and spacing") {
  CHECK(Layout("win32,rows").text() == "rows,win32,phase=none");
  CHECK(Layout(" Fill=OCC5, win23 ,phase=cols,cols,").text() == "cols,win23,phase=cols,fill=occ5");
  CHECK(Layout("rows,rows,fill=none").text() == "rows,phase=none");
  CHECK(Layout("base,fill=hgt5").text() == "rows,cols,win23,win32,phase=all,fill=hgt5");
}

TEST_CASE("other spellings of a published layout are that layout") {
  CHECK(Layout("win71,shape=x/x/x/x/x/x/x,shape=.../xx./xx./xx.,win32+phase,phase=all") ==
        Layout("base"));
  CHECK(Layout("base,fill=occ:13:20:27:34") == Layout("base,fill=occ5"));
  CHECK(Layout("wide").is_published());
  for (const char* other : {"win22", "rows+phase", "rows,mirror", "rows,fill=occ:9",
                            "rows,output=sigmoid", "rows+levels=0-5", "rows+risen"})
    CHECK_FALSE(Layout(other).is_published());
}

TEST_CASE("any layout has one text, which reads back as itself") {
  const Layout layout(
      "OUTPUT=sigmoid:8e5, shape=x../xxx+levels=0-6+phase, shape=hhh+fill=none, fill=hgt:3, "
      "win22+columns=1+levels=2-6+risen+mirror,cols");
  CHECK(layout.text() ==
        "cols,heights3+fill=none,shape=x../xxx+phase,win22+columns=1+levels=2-5+risen+mirror,"
        "phase=none,fill=hgt:3,output=sigmoid:800000");
  CHECK(Layout(layout.text()) == layout);
}

TEST_CASE("a shape is placed wherever it fits, and shares a table with its mirror image") {
  const auto reads_and_tables = [](std::string_view text) {
    return std::pair(Layout(text).read_count(), Layout(text).table_count());
  };
  CHECK(reads_and_tables("win22") == std::pair(36, 36));
  CHECK(reads_and_tables("win22+mirror") == std::pair(36, 18));
  CHECK(reads_and_tables("win32+mirror") == std::pair(30, 18));
  CHECK(reads_and_tables("shape=x../xxx+mirror") == std::pair(60, 30));
  CHECK(reads_and_tables("shape=hh/xx+columns=0+levels=0") == std::pair(1, 1));
  CHECK(reads_and_tables("heights4,bias") == std::pair(5, 5));
  CHECK(Layout("bias+phase+fill=occ:10:20").entries() == 15);
}

TEST_CASE("the sigmoid follows its formula, and can be undone") {
  const Layout layout("bias,output=sigmoid:850000");  // 50 rises
  CHECK(layout.value_of_sum(25) == 25);
  CHECK(layout.value_of_sum(10) == doctest::Approx(50 / (1 + std::exp(2 - 4 * 10.0 / 50))));
  CHECK(layout.value_of_sum(layout.sum_of_value(7)) == doctest::Approx(7));
}

TEST_CASE("the published layouts have their published sizes") {
  CHECK(Layout("base").entries() == 1'000'000'000);
  CHECK(Layout("base").table_count() == 74);
  CHECK(Layout("wide").entries() == 5'800'000'000);
  CHECK(Layout("wide").table_count() == 122);
  CHECK(Layout("base,fill=occ5").entries() == 5'000'000'000);
  CHECK(Layout("rows,cols,phase=cols").entries() == 420'000'000);
}

TEST_CASE("a layout that is wrong or ambiguous is refused with its cause") {
  using testing::contains;
  CHECK(contains(refusal(""), "names no family"));
  CHECK(contains(refusal("phase=all"), "names no family"));
  CHECK(contains(refusal("rows,colls"), "did you mean 'cols'"));
  CHECK(contains(refusal("rows,phase=all,phase=cols"), "already has phase=all"));
  CHECK(contains(refusal("wide,fill=occ5"), "do not combine with win24"));
  CHECK(contains(refusal("win44"), "1e+16 entries"));
  CHECK(contains(refusal("win33+phase"), "5e+09 entries"));
  CHECK(contains(refusal("win81"), "needs 8 columns"));
  CHECK(contains(refusal("win22+levels=6"), "only at levels 0 to 5"));
  CHECK(contains(refusal("win22+columns=3-1"), "not a number from 0 to 6"));
  CHECK(contains(refusal("win22+phaze"), "'+phaze' is not one of"));
  CHECK(contains(refusal("shape=x/xx"), "differ in width"));
  CHECK(contains(refusal("shape=../.."), "is empty"));
  CHECK(contains(refusal("shape=xh"), "a row without an x"));
  CHECK(contains(refusal("shape=xo"), "is drawn with"));
  CHECK(contains(refusal("cols,fill=occ:20:10"), "that rise"));
  CHECK(contains(refusal("cols,fill=hgt:7"), "from 0 to 6"));
  CHECK(contains(refusal("cols,output=tanh"), "an output is"));
  std::string many;
  for (const char* name : {"win11", "win12", "win21", "win22"})
    for (const char* more : {",", "+phase,", "+risen,", "+risen+phase,"}) (many += name) += more;
  CHECK(contains(refusal(many), "would read 676"));
}

}  // namespace
}  // namespace drop7::layout_test
