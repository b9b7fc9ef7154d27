#include "ntuple/layout.h"

#include <doctest/doctest.h>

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
  CHECK(Layout("base,fill=hgt5").without_fill() == Layout("base"));
}

TEST_CASE("the published layouts have their published sizes") {
  CHECK(Layout("base").entries() == 1'000'000'000);
  CHECK(Layout("base").table_count() == 74);
  CHECK(Layout("wide").entries() == 5'800'000'000);
  CHECK(Layout("wide").table_count() == kMostTables);
  CHECK(Layout("base,fill=occ5").entries() == 5'000'000'000);
  CHECK(Layout("rows,cols,phase=cols").entries() == 420'000'000);
}

TEST_CASE("a layout that is wrong or ambiguous is refused with its cause") {
  using testing::contains;
  CHECK(contains(refusal(""), "names no family"));
  CHECK(contains(refusal("phase=all"), "names no family"));
  CHECK(contains(refusal("rows,colls"), "did you mean 'cols'"));
  CHECK(contains(refusal("rows,phase=all,phase=cols"), "both phase=cols and phase=all"));
  CHECK(contains(refusal("wide,fill=occ5"), "do not combine with win24"));
}

}  // namespace
}  // namespace drop7::layout_test
