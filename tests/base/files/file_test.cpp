#include "base/files/file.h"

#include <doctest/doctest.h>
#include <sys/resource.h>

#include <csignal>
#include <random>

#include "base/files/compression.h"
#include "base/files/lock.h"
#include "base/files/mapped_file.h"
#include "base/files/sha256.h"
#include "base/runs/run_folder.h"
#include "drop7/error.h"
#include "tests/support/temp_folder.h"

namespace drop7::testing::files_file_test {
namespace {

namespace fs = std::filesystem;

std::string random_text(std::size_t size) {
  std::mt19937 random(size);
  std::string text(size, ' ');
  for (char& c : text) c = static_cast<char>('a' + random() % 16);
  return text;
}

auto files_in(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

// Stands in for a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual_);
    const rlimit limit{bytes, usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &usual_); }

 private:
  rlimit usual_{};
};

std::string compressed(std::string_view text) {
  StringSink sink;
  ZstdSink zstd(sink);
  zstd.write_text(text);
  zstd.finish();
  return sink.contents;
}

TEST_CASE("what is written in pieces of any size is read back in pieces of any other") {
  const TempFolder folder;
  const std::string text = random_text(700'000);
  std::mt19937 random(1);
  const auto piece_size = [&] { return random() % (random() % 4 == 0 ? 200'000 : 50); };
  AtomicFile output(folder / "data");
  for (std::size_t done = 0; done < text.size(); done = output.size()) {
    output.write_text(std::string_view(text).substr(done, piece_size()));
  }
  output.commit();

  InputFile input(folder / "data");
  std::string read;
  while (read.size() < text.size()) {
    REQUIRE(input.starts_with(text.substr(read.size(), 3)));
    std::vector<std::byte> piece(piece_size());
    read += text_of(std::span(piece).first(input.read_some(piece)));
  }
  CHECK((read == text));
  CHECK_NOTHROW(input.require_end());
  CHECK((text_of(MappedFile(folder / "data").bytes()) == text));
}

TEST_CASE("numbers are little-endian, and a stream must be neither short nor long") {
  StringSink sink;
  sink.write<std::uint16_t>(0x4241);
  sink.write_string("four");
  CHECK(sink.contents == std::string("AB\4\0\0\0four", 10));

  MemorySource source(bytes_of(sink.contents), "the sample");
  CHECK(source.read<std::uint16_t>() == 0x4241);
  CHECK_THROWS_AS(MemorySource(source).read_string(3), UserError);
  CHECK_THROWS_AS(MemorySource(source).require_end(), UserError);
  CHECK(source.read_string(4) == "four");
  CHECK_THROWS_WITH(source.read<float>(), "the sample is cut short");
}

TEST_CASE("a file is replaced only by a commit, and a failed write leaves nothing behind") {
  const TempFolder folder;
  const fs::path path = folder.write("model", "old");
  {
    AtomicFile abandoned(path);
    abandoned.write_text(random_text(100'000));
  }
  {
    const FileSizeLimit limit(1 << 20);
    CHECK_THROWS_AS(write_file(path, std::string(2 << 20, 'x')), UserError);
  }
  CHECK(folder.read("model") == "old");
  CHECK(files_in(folder.path()) == 1);

  fs::create_symlink(path, folder / "link");
  AtomicFile file(folder / "link");
  file.write_text("?ew");
  file.write_at(0, bytes_of("n"));
  file.commit();
  CHECK(folder.read("model") == "new");
}

TEST_CASE("a log goes on where it ended, and takes back a record that does not fit") {
  const TempFolder folder;
  AppendFile(folder / "log").append("one\n");
  AppendFile log(folder / "log");
  {
    const FileSizeLimit limit(1 << 20);
    CHECK_THROWS_AS(log.append(std::string(2 << 20, 'x')), UserError);
  }
  log.append("two\nthree\n");
  log.truncate(8);
  log.append("four\n");
  log.sync();
  CHECK(folder.read("log") == "one\ntwo\nfour\n");
}

TEST_CASE("unusable paths are refused") {
  const TempFolder folder;
  const fs::path file = folder.write("file", "12345");
  CHECK_THROWS_AS(read_file(folder / "missing"), UserError);
  CHECK_THROWS_AS(read_file(folder.path()), UserError);
  CHECK_THROWS_AS(read_file(file, 4), UserError);
  CHECK_THROWS_AS(write_file(folder.path(), "text"), UserError);
  CHECK_THROWS_AS(prepare_output_folder(file / "below"), UserError);
  CHECK_THROWS_AS(prepare_output_file(folder.path()), UserError);
}

TEST_CASE("a locked folder keeps a second run out, and loses only partial files") {
  const TempFolder folder;
  folder.write("out/.drop7-1-0.partial", "left by a killed run");
  folder.write("out/notes.partial", "the user's");
  {
    const OutputLock lock = lock_folder(folder / "out");
    CHECK_THROWS_AS(lock_folder(folder / "out"), UserError);
  }
  CHECK_NOTHROW(lock_folder(folder / "out"));
  CHECK(files_in(folder / "out") == 1);
  CHECK(folder.read("out/notes.partial") == "the user's");
}

TEST_CASE("a file that is being written is neither cleared away nor begun by another") {
  const TempFolder folder;
  const OutputLock first = lock_new_file(folder / "corpus", false);
  CHECK_THROWS_WITH(lock_new_file(folder / "corpus", false),
                    doctest::Contains("another run is writing"));
  AtomicFile live(folder / "corpus");
  lock_folder(folder.path());
  CHECK_NOTHROW(live.commit());
}

TEST_CASE("a file that appears under a reserved name stays, and the work is kept beside it") {
  const TempFolder folder;
  const OutputLock lock = lock_new_file(folder / "out.csv.zst", false);
  fs::rename(folder.write("other", "theirs"), folder / "out.csv.zst");
  CHECK_THROWS_WITH(write_file(folder / "." / "out.csv.zst", "ours"),
                    doctest::Contains("out-2.csv.zst"));
  AppendFile log(folder / "log");
  log.append("ours too");
  CHECK_THROWS_WITH(log.move_to(folder / "out.csv.zst"), doctest::Contains("out-3.csv.zst"));
  CHECK(folder.read("out.csv.zst") == "theirs");
  CHECK(folder.read("out-2.csv.zst") == "ours");
  CHECK(folder.read("out-3.csv.zst") == "ours too");

  fs::remove(folder / "out.csv.zst");
  fs::create_symlink("out-2.csv.zst", folder / "out.csv.zst");
  CHECK_THROWS_AS(write_file(folder / "out.csv.zst", "through the link"), UserError);
  CHECK(folder.read("out-2.csv.zst") == "ours");

  fs::remove(folder / "out.csv.zst");
  for (const char* text : {"first", "second"}) write_file(folder / "out.csv.zst", text);
  CHECK(folder.read("out.csv.zst") == "second");
}

TEST_CASE("a run owns only the files that it has written") {
  const TempFolder folder;
  const auto open = [&] { return RunFolder(folder.path(), "test", {"log", "result"}, false); };
  {
    const RunFolder run = open();
    AppendFile(run / "log").append("work");
    fs::rename(folder.write("other", "theirs"), folder / "result");
    CHECK_THROWS_WITH(write_file(run / "result", "ours"), doctest::Contains("result-2"));
  }
  CHECK_THROWS_WITH(open(), doctest::Contains("result is there already"));
  fs::remove(folder / "result");
  for (const char* text : {"first", "second"}) write_file(open() / "result", text);
  CHECK(folder.read("result") == "second");
}

TEST_CASE("a copied file outlives a write to the original") {
  const TempFolder folder;
  const MappedFile copy(folder.write("model", "first"), MappedFile::kCopied);
  fs::resize_file(folder / "model", 0);
  CHECK(text_of(copy.bytes()) == "first");
}

TEST_CASE("SHA-256 gives the standard's answer, whole or in pieces") {
  const std::string abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  CHECK(sha256_of_file(TempFolder().write("abc", "abc")) == abc);
  StringSink copy;
  Sha256 hash(&copy);
  hash.write_text("a");
  CHECK(hash.hex() == sha256_of(bytes_of("a")));
  hash.write_text("bc");
  CHECK(hash.hex() == abc);
  CHECK(copy.contents == "abc");
}

TEST_CASE("zstd is recognised by content, and damage is noticed") {
  const TempFolder folder;
  const std::string text = random_text(500'000);
  const std::string packed = compressed(text);
  const auto unpacked = [&](const std::string& contents) {
    return open_decompressed(folder.write("file.zst", contents))->read_rest(kLargestWholeFile);
  };
  CHECK(packed.size() < text.size());
  CHECK((unpacked(packed) == text));
  CHECK((unpacked(packed + compressed("more")) == text + "more"));
  CHECK(unpacked("plain") == "plain");
  CHECK(unpacked(std::string("\x5a\x2a\x4d\x18\1\0\0\0x", 9) + compressed("after")) == "after");
  const std::string long_window("\x28\xb5\x2f\xfd\0\x90\1\0\0", 9);
  CHECK_THROWS_WITH(unpacked(long_window), doctest::Contains("zstd -d --long=31"));
  CHECK(unpacked(compressed("")).empty());
  CHECK_THROWS_AS(unpacked(packed.substr(0, packed.size() - 1)), UserError);
  CHECK_THROWS_AS(unpacked(packed + "left over"), UserError);
  std::string changed = packed;
  changed[changed.size() / 2] ^= 1;
  CHECK_THROWS_AS(unpacked(changed), UserError);
}

}  // namespace
}  // namespace drop7::testing::files_file_test
