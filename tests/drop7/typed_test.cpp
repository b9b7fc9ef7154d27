#include "drop7/typed.h"

#include <doctest/doctest.h>

#include "drop7/error.h"

namespace drop7::typed_test {
namespace {

const std::string kDigits = "0000000000000070000147000191146078899838888888888";

std::string in_rows(const std::string& between_cells, const std::string& between_rows) {
  std::string text;
  for (int i = 0; i < kCells; ++i)
    text += (i == 0 ? "" : i % kColumns == 0 ? between_rows : between_cells) + kDigits[i];
  return text;
}

TEST_CASE("a board is read however it is spaced") {
  for (const std::string& text :
       {kDigits, " '" + kDigits + "'\n", in_rows("", "/"), in_rows("", " "), in_rows("", "\r\n"),
        in_rows(",", ","), in_rows("\t", "\n"), in_rows("\xc2\xa0", "; "),
        "[[" + in_rows(". ", ".]\n [") + ".]]", in_rows(".000e+00 ", ".000e+00\n"),
        "tensor([[" + in_rows(".0, ", "], [") + "]], device='cuda:0')", in_rows("", "-"),
        "[[" + in_rows(", ", "], [") + "]]",
        "array([[" + in_rows(" ", "]\n [") + "]], dtype=uint8)",
        "+-------+\n|" + in_rows("", "|\n|") + "|\n+-------+\n 0123456",
        std::string("......./......./7....14/7...1%1/146.7##/%%#3###/#######")}) {
    CAPTURE(text);
    CHECK(to_text(typed_board(text)) == kDigits);
  }
}

TEST_CASE("a board that could be misread, or could not be, is refused") {
  const auto refuses = [](const std::string& text, const char* cause) {
    CHECK_THROWS_WITH(typed_board(text), doctest::Contains(cause));
  };
  refuses(kDigits.substr(1), "has 48");
  refuses(in_rows("", "/").substr(8), "has 42");
  refuses(in_rows("", "/").substr(1) + "8", "breaks off after 6");
  refuses(in_rows(" ", "\n").substr(2) + " 8", "breaks off after 6");
  for (const char* minus : {" -", " \u2212", ",-"})
    refuses(in_rows(" ", minus), "a negative number");
  refuses("-" + kDigits, "a negative number");
  refuses(in_rows(".5 ", "\n"), "breaks off");
  refuses(kDigits.substr(7) + "x", "after 42 cells");
  refuses(std::string(38, '0') + "2000" + "8888888", "the 2 in column 3 would have popped");
  refuses(std::string(3000, ' ') + kDigits, "at most 2000 bytes");
}

TEST_CASE("a position's line may name its parts, and end in a comment") {
  for (const std::string& line :
       {kDigits + " 3 5", kDigits + ";3;5", '"' + kDigits + "\",3,5 # why 7?",
        in_rows(" ", " ") + "\t3\t5", "position board " + kDigits + " next 3 rise 5",
        kDigits + " Next disc 3, rise in 5", kDigits + " rise=5 next=3", kDigits + ",3.0,5.0",
        kDigits + " 3 5 # rise before next"}) {
    CAPTURE(line);
    CHECK(typed_position(line) == parse_position(kDigits, "3", "5"));
  }
  CHECK_THROWS_WITH(typed_position(kDigits + " 3"), doctest::Contains("BOARD NEXT RISE"));
}

TEST_CASE("columns are read however they are listed") {
  for (const char* text :
       {"0,2,4-6", "02456", "[0, 2, 4, 5, 6]", "0 2 4 - 6", "0;2;4..6", "0,2,4–6\n"})
    CHECK(typed_columns(text, true) == std::vector{0, 2, 4, 5, 6});
  for (const char* text : {"", "7", "4-2", "-1", "3-", "a", "0,-3", "1,10", "0.3"})
    CHECK_THROWS_AS(typed_columns(text, true), UserError);
  CHECK(typed_columns("[3. 3. 2.]", false) == std::vector{3, 3, 2});
  CHECK(typed_columns("[3, 3,\n2]", false) == std::vector{3, 3, 2});
  CHECK_THROWS_AS(typed_columns("2-4", false), UserError);
}

}  // namespace
}  // namespace drop7::typed_test
