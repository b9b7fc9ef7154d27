#include "base/text/text.h"

#include <doctest/doctest.h>

#include "drop7/error.h"

namespace drop7::text_text_test {
namespace {

using namespace std::string_view_literals;

TEST_CASE("UTF-8 reads the same however it was saved, and other encodings are refused") {
  for (const std::string_view saved : {"é\nb"sv, "\xef\xbb\xbfé\r\nb"sv, "é\rb"sv}) {
    CHECK(clean_text(saved, "file") == "é\nb");
  }
  for (const std::string_view saved : {"D7\0\1"sv, "\xe9\r\nb"sv, "\xff\xfe\xe9\0"sv}) {
    CHECK_THROWS_WITH(clean_text(saved, "file"),
                      "file is not UTF-8 text, at line 1: save it as UTF-8");
  }
}

TEST_CASE("lines keep their numbers when blanks and comments are dropped") {
  const auto lines = content_lines("# title\n\n\tone 1 # first\n\xc2\xa0\ntwo", '#');
  REQUIRE(lines.size() == 2);
  CHECK(lines[0].number == 3);
  CHECK(lines[0].text == "one 1");
  CHECK(lines[1].number == 5);
  CHECK(join(split(" a\t b  c "), "|") == "a|b|c");
}

TEST_CASE("numbers are read as people type them, and nothing else is") {
  CHECK(parse_unsigned(" +1_000 ") == 1000);
  CHECK(parse_unsigned("0XA5_ff") == 0xa5ff);
  CHECK(parse_unsigned("1.5e9") == 1'500'000'000);
  CHECK(parse_unsigned("010") == 10);
  CHECK(parse_integer("-1_000") == -1000);
  CHECK(parse_real("-1_0.25E1") == -102.5);
  for (const char* text :
       {"1E+06", "1.00E+06", "1000000.0", "1,000,000", "1\u202f000\u00a0000", "1'000'000"}) {
    CAPTURE(text);
    CHECK(parse_unsigned(text) == 1'000'000);
    CHECK(parse_real(text) == 1e6);
  }
  CHECK(parse_integer("\u22121,024") == -1024);
  CHECK_FALSE(parse_real("1,024"));
  CHECK_FALSE(parse_unsigned("1.000"));
  CHECK(parse_byte_count("1.5 GiB") == 3U << 29);
  CHECK(parse_byte_count("2m") == 2U << 20);
  CHECK(parse_byte_count("77") == 77);
  for (const char* text : {"", "_1", "1_", "1__0", "1,00", "0,5", "1 0", "--1", "+-1", "-+1", "nan",
                           "inf", "0x", "1e999", "12z"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_integer(text));
    CHECK_FALSE(parse_real(text));
    CHECK_FALSE(parse_byte_count(text));
  }
  for (const char* text : {"-1", "1.5", "1e-1", "18446744073709551616"}) {
    CHECK_FALSE(parse_unsigned(text));
  }
}

TEST_CASE(
    "a spreadsheet's number may have either decimal mark, unless it could be read in two ways") {
  for (const char* text :
       {"-1234.5", "-1,234.5", "-1234,5", "-1.234,5", "\u22121\u00a0234,50", "-1,2345E+03"}) {
    CAPTURE(text);
    for (const char separator : {',', ';', '\t'})
      CHECK(parse_cell_number(text, separator) == -1234.5);
  }
  CHECK(parse_cell_number("0,125", ';') == 0.125);
  CHECK(parse_cell_number("1.234.567", ';') == 1234567);
  CHECK(parse_cell_number("1.234", ',') == 1.234);
  CHECK_THROWS_WITH(parse_cell_number("1.234", ';'), doctest::Contains("thousands or decimals"));
  CHECK_THROWS_WITH(parse_cell_number("1,234", '\t'), doctest::Contains("thousands or decimals"));
  for (const char* text : {"1,2,3", "1.2,3", "12,34.5", "5%"})
    CHECK_FALSE(parse_cell_number(text, ';'));
}

TEST_CASE("CSV keeps every row, or names the line of a stray quotation mark") {
  const auto rows_of = [](std::string_view text) {
    std::string rows;
    for_each_csv_row(text, ',', 1, [&](const auto& cells) { rows += join(cells, "|") + ';'; });
    return rows;
  };
  CHECK(rows_of("a, b\n\n,\n\"c\n\"\"d\"\"\",\ne") == "a|b;c\n\"d\"|;e;");
  CHECK_THROWS_WITH(rows_of("a\n\nthe 5\" stack\nb\n\""),
                    doctest::Contains("line 3: a quotation mark"));
  CHECK_THROWS_WITH(rows_of("a\n\"b\nc\n"), doctest::Contains("line 2: a quotation mark"));
}

TEST_CASE("only a near name is suggested") {
  const std::vector<std::string> names = {"screen", "play", "compare"};
  CHECK(did_you_mean("Scren", names) == "; did you mean 'screen'?");
  CHECK(did_you_mean("paly", names) == "; did you mean 'play'?");
  CHECK(did_you_mean("comp", names) == "; did you mean 'compare'?");
  CHECK(did_you_mean("banana", names).empty());
}

TEST_CASE("a user's text stays text in messages, spreadsheets and shells") {
  CHECK(in_quotes("a\nb\x1b") == "'a\\u000ab\\u001b'");
  CHECK(printable("é\xc2\x9b\x7f\n\r", "\n") == "é\\u009b\\u007f\n\\u000d");
  CHECK(in_quotes(std::string(79, 'x') + "é") == "'" + std::string(79, 'x') + "…'");
  CHECK(csv_field("deep") == "deep");
  CHECK(csv_field("=cmd") == "'=cmd");
  CHECK(csv_field("@a,\"b\"") == "\"'@a,\"\"b\"\"\"");
  CHECK(shell_word("runs/a.d7t") == "runs/a.d7t");
  CHECK(shell_word("it's $HOME") == "'it'\\''s $HOME'");
}

TEST_CASE("figures are written for people") {
  CHECK(with_commas(-1234567.6) == "-1,234,568");
  CHECK(with_commas(-0.2) == "0");
  CHECK(signed_with_commas(999.7) == "+1,000");
  CHECK(duration_text(59.7) == "1m 00s");
  CHECK(duration_text(7500) == "2h 05m");
  CHECK(byte_count_text(3U << 29) == "1.5 GiB");
}

}  // namespace
}  // namespace drop7::text_text_test
