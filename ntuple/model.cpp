#include "ntuple/model.h"

#include <optional>

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/mapped_file.h"
#include "base/files/sha256.h"
#include "drop7/error.h"
#include "ntuple/formats.h"

namespace drop7 {
namespace {

// Passes a source on, and digests what is read.
class DigestedSource final : public ByteSource {
 public:
  explicit DigestedSource(ByteSource& source) : source_(source) {}

  std::size_t read_some(std::span<std::byte> buffer) override {
    const std::size_t count = source_.read_some(buffer);
    sha256.write_bytes(buffer.first(count));
    return count;
  }
  std::string name() const override { return source_.name(); }

  Sha256 sha256;

 private:
  ByteSource& source_;
};

TableFile read_published_file(const fs::path& path, TableReading reading) {
  const std::unique_ptr<ByteSource> file = open_decompressed(path);
  DigestedSource digested(*file);
  const bool quick = reading == TableReading::kUnverified;
  TableModel model =
      read_published(quick ? *file : digested, reading == TableReading::kWithAccumulators);
  return {std::move(model),
          is_zstd_file(path) ? TableFormat::kPublishedZstd : TableFormat::kPublished,
          quick ? "" : digested.sha256.hex()};
}

}  // namespace

void TableHistory::add_seeds(const SeedRange& seeds) {
  if (seeds.count == 0) return;
  seeds_read.push_back(seeds);
  seeds_read = merged(std::move(seeds_read));
}

std::string_view to_text(TableFormat format) {
  constexpr std::array<std::string_view, 3> kNames = {"d7t", "D7NTUP01", "D7NTUP01, zstd"};
  return kNames[static_cast<int>(format)];
}

bool is_table_file(const fs::path& path) {
  const std::string magic = first_bytes(path, kPublishedMagic.size());
  return magic == kMappedMagic || magic.starts_with(kPublishedFamily);
}

TableFile read_tables(const fs::path& path, TableReading reading) {
  if (fs::is_other(path)) throw UserError(path.string() + " is not an ordinary file");
  const std::string magic = first_bytes(path, kPublishedMagic.size());
  if (magic.starts_with(kPublishedFamily)) return read_published_file(path, reading);
  if (magic != kMappedMagic) {
    throw UserError(path.string() +
                    (magic.empty() ? " is empty" : " is not a table file (.d7t or D7NTUP01)"));
  }
  const auto file = std::make_shared<const MappedFile>(
      path, reading == TableReading::kVerified ? MappedFile::kCopied : MappedFile::kShared);
  return read_mapped(file->bytes(), file, path.string(), reading);
}

std::string write_tables(const fs::path& path, const TableModel& model, TableFormat format,
                         bool with_accumulators) {
  with_accumulators = with_accumulators && model.tables.has_accumulators();
  AtomicFile file(path);
  std::optional<ZstdSink> compressed;
  if (format == TableFormat::kPublishedZstd) compressed.emplace(file);
  Sha256 digested(compressed ? static_cast<ByteSink*>(&*compressed) : &file);
  if (format == TableFormat::kMapped) {
    write_mapped(digested, model, with_accumulators);
  } else {
    write_published(digested, model.tables, with_accumulators);
  }
  if (compressed) compressed->finish();
  file.commit();
  return digested.hex();
}

}  // namespace drop7
