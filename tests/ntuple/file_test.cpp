#include "base/files/file.h"

#include <doctest/doctest.h>

#include <ostream>

#include "base/files/sha256.h"
#include "drop7/error.h"
#include "ntuple/dense.h"
#include "ntuple/direct.h"
#include "ntuple/edits.h"
#include "ntuple/formats.h"
#include "ntuple/model.h"
#include "tests/ntuple/sample_tables.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"

namespace drop7::testing::file_test {
namespace {

// Both hold the tables win23 after the one game 0x01000000. The published one was not made by us.
const char* const kMappedSample = "tests/formats/tables-v1.d7t";
const char* const kPublishedSample = "tests/formats/tables-D7NTUP01.bin.zst";
constexpr std::uint64_t kSampleFingerprint = 0xc1d243f387737866;
const char* const kSampleSha256 =
    "da13d00b923198bf89117f5f9c9c960da76cf303da4cb5ca6c696ddf3e09d10f";

std::string refusal(const std::string& contents, TableReading reading = TableReading::kVerified) {
  const TempFolder folder;
  try {
    read_tables(folder.write("tables", contents), reading);
    return "accepted";
  } catch (const UserError& error) {
    return error.what();
  }
}

std::string published_header(const std::string& layout, std::uint64_t entries,
                             std::uint8_t flag = 0) {
  StringSink file;
  file.write_text(kPublishedMagic);
  file.write_string(layout);
  file.write(entries);
  file.write(flag);
  return file.contents;
}

TEST_CASE("the committed samples open, and agree on the fingerprint and the published hash") {
  const TableFile mapped = read_tables(source_path(kMappedSample));
  CHECK(mapped.sha256 == sha256_of_file(source_path(kMappedSample)));
  CHECK(mapped.model.history.seeds_read == std::vector<SeedRange>{{0x01000000, 1}});
  const PublishedDigests digests = published_digests(mapped.model.tables);
  CHECK(digests.fingerprint == kSampleFingerprint);
  CHECK(digests.sha256 == kSampleSha256);

  const TableFile published = read_tables(source_path(kPublishedSample));
  CHECK(published.format == TableFormat::kPublishedZstd);
  CHECK(published.sha256 == kSampleSha256);
  CHECK(published.model.history.touched == mapped.model.history.touched);
  CHECK(published.model.tables.is_plain());
  CHECK(fingerprint(published.model.tables) == kSampleFingerprint);
}

TEST_CASE("a .d7t keeps both layers, the blanks, the accumulators and the history") {
  const TempFolder folder;
  Tables tables =
      grown_tables(with_class_means(random_tables(Layout("win32"), 50)), Layout("win32,fill=hgt5"));
  for (int table = 0; table < 30; ++table) set_weight(tables, table, 4'000'123, 3);
  const TableModel model{
      tables, {{{5, 2}, {0xffffffff, 1}}, 40, 9}, std::string("a\0b", 3), "state"};
  const std::string sha256 = write_tables(folder / "a", model, TableFormat::kMapped, true);

  const TableFile file = read_tables(folder / "a", TableReading::kWithAccumulators);
  CHECK(file.sha256 == sha256);
  CHECK(file.model.history.seeds_read == model.history.seeds_read);
  CHECK(file.model.learner_state == model.learner_state);
  CHECK(file.model.tables.touched_count() == 30);
  for (const std::uint32_t index : {0, 77, 999'999, 4'000'123, 4'999'999}) {
    CHECK(file.model.tables.weight(29, index) == tables.weight(29, index));
  }
  CHECK(write_tables(folder / "b", file.model, TableFormat::kMapped, true) == sha256);
}

TEST_CASE("a stored file of version 2 has its dense and hashed tables, and its values") {
  const TempFolder folder;
  const TableFile file = read_tables(source_path("tests/formats/stopped-taught-v2/checkpoint.d7t"),
                                     TableReading::kWithAccumulators);
  const Tables& tables = file.model.tables;
  CHECK((!tables.own.front().is_dense() && tables.own.back().is_dense()));
  CHECK(fingerprint(tables) == 0x1598a4e05bd7c47b);
  CHECK(write_tables(folder / "again", file.model, TableFormat::kMapped, true) == file.sha256);
  CHECK_THROWS_WITH(write_tables(folder / "bin", file.model, TableFormat::kPublished, false),
                    doctest::Contains("only the published layouts"));
}

TEST_CASE("the published format keeps accumulators, and edited tables come back sparse") {
  const TempFolder folder;
  const Tables source = random_tables(Layout("win23"), 300);
  write_tables(folder / "whole", {source}, TableFormat::kPublishedZstd, true);
  const TableModel whole = read_tables(folder / "whole", TableReading::kWithAccumulators).model;
  CHECK(whole.history.touched == source.touched_count());
  const Slot last = whole.tables.own[29].find(1'000'000);
  CHECK(last.accumulators->error == source.weight(29, 999'999));
  CHECK(last.accumulators->absolute == 2);

  for (const Tables& edited : {with_untouched_priced(source, 0), with_class_means(source)}) {
    write_tables(folder / "edited", {edited}, TableFormat::kPublishedZstd, false);
    const Tables read = read_tables(folder / "edited", TableReading::kUnverified).model.tables;
    CHECK(fingerprint(read) == fingerprint(edited));
    CHECK(read.stored_count() <= source.stored_count());
  }
}

TEST_CASE("any cut, changed byte or added byte in a .d7t is refused") {
  const std::string sound = read_file(source_path(kMappedSample));
  REQUIRE(refusal(sound) == "accepted");
  for (std::size_t place = 0; place < sound.size(); place += place < 64 ? 1 : 97) {
    INFO(place);
    std::string changed = sound;
    changed[place] ^= 0x40;
    CHECK(refusal(changed) != "accepted");
    CHECK(refusal(sound.substr(0, place)) != "accepted");
  }
  CHECK(contains(refusal(sound.substr(0, sound.size() - 1)), "is cut short"));
  CHECK(contains(refusal(sound + "x"), "bytes after its end"));
  CHECK(contains(refusal(std::string(sound).replace(8, 1, "\3")), "format version 3"));
  CHECK(contains(refusal("0.25 0.5"), "is not a table file"));
}

TEST_CASE("garbage in a large .d7t is found by verifying, and harms nothing if it is not") {
  const TempFolder folder;
  Tables tables(Layout("cols"));
  for (EntryStore& table : tables.own) {
    while (table.groups().size() < 20'000) table = table.grown();
  }
  write_tables(folder / "large", {tables}, TableFormat::kMapped, false);
  std::string bytes = folder.read("large");
  std::fill(bytes.begin() + 1000, bytes.end(), '\xff');
  CHECK(contains(refusal(bytes, TableReading::kVerified), "checksum does not match"));

  const TableFile file = read_tables(folder.write("large", bytes), TableReading::kUnverified);
  CHECK(file.sha256.empty());
  CHECK(DirectPlayer().choose(file.model.tables, opening_position()).column >= 0);
  CHECK_THROWS_AS(fingerprint(file.model.tables), UserError);
}

TEST_CASE("a damaged published file is refused with its cause") {
  const std::string header = published_header("win23,phase=none", 30'000'000);
  CHECK(contains(refusal(header + "abcd"), "is cut short"));
  CHECK(contains(refusal(header + std::string(4'000'000, '\xff')), "not finite"));
  CHECK(contains(refusal(published_header("win23,phase=none", UINT64_MAX)),
                 "its layout has 30000000"));
  CHECK(contains(refusal(published_header("win99", 1)), "needs 9 columns"));
  CHECK(contains(refusal(published_header("win22", 360'000)), "not a published one"));
  CHECK(contains(refusal(published_header("win23", 30'000'000, 7)), "accumulator flag"));
  CHECK(contains(refusal("D7NTUP02"), "reads only version D7NTUP01"));
  const std::string packed = read_file(source_path(kPublishedSample));
  CHECK(contains(refusal(packed.substr(0, packed.size() - 2)), "cut short"));
}

TEST_CASE("a history keeps its seeds sorted and apart") {
  TableHistory history;
  for (const SeedRange seeds : {SeedRange{50, 5}, {10, 10}, {12, 3}, {20, 1}, {30, 0}})
    history.add_seeds(seeds);
  CHECK(history.seeds_read == std::vector<SeedRange>{{10, 11}, {50, 5}});
}

}  // namespace
}  // namespace drop7::testing::file_test
