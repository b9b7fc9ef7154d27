#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "drop7/error.h"
#include "ntuple/formats.h"

namespace drop7 {
namespace {

// Version 2 adds dense tables, and layouts other than the published ones. A file that needs neither
// is written as version 1.
constexpr std::uint32_t kVersion = 2;
constexpr std::size_t kLargestHeader = std::size_t{128} << 20;

std::size_t padding_after(std::size_t offset) { return -offset % sizeof(SlotGroup); }

void write_sizes(ByteSink& sink, const std::vector<EntryStore>& layer) {
  sink.write(static_cast<std::uint32_t>(layer.size()));
  for (const EntryStore& table : layer)
    sink.write(static_cast<std::uint32_t>(table.groups().size()));
}

std::string header_of(const TableModel& model, bool with_accumulators) {
  const Tables& tables = model.tables;
  StringSink header;
  header.write_string(tables.layout.text());
  header.write(tables.starting_value);
  header.write(model.history.moves);
  header.write(model.history.touched);
  header.write(static_cast<std::uint32_t>(model.history.seeds_read.size()));
  for (const SeedRange& seeds : model.history.seeds_read) {
    header.write(seeds.start);
    header.write(seeds.count);
  }
  header.write_string(model.learner_state);
  header.write_string(model.run_state);
  header.write(static_cast<std::uint8_t>(with_accumulators));
  header.write(static_cast<std::uint32_t>(tables.blanks.size()));
  header.write_bytes(std::as_bytes(std::span(tables.blanks)));
  write_sizes(header, tables.own);
  write_sizes(header, tables.inherited);
  return std::move(header.contents);
}

class MappedReader {
 public:
  MappedReader(Bytes bytes, std::shared_ptr<const void> owner, std::string name)
      : file_(bytes), owner_(std::move(owner)), name_(std::move(name)) {}

  TableModel read() {
    const std::string text = read_header();
    MemorySource header(bytes_of(text), name_);
    TableModel model{Tables(read_layout(header))};
    Tables& tables = model.tables;
    tables.starting_value = header.read<float>();
    model.history = read_history(header);
    model.learner_state = header.read_string(kLargestHeader);
    model.run_state = header.read_string(kLargestHeader);
    const bool has_accumulators = header.read<std::uint8_t>() != 0;
    const std::size_t count = tables.own.size();
    tables.set_blanks(read_words(header, 1, count * kClassesPerTable));
    const std::vector<std::uint32_t> own = read_words(header, count, count);
    const std::vector<std::uint32_t> inherited = read_words(header, 0, count);
    header.require_end();
    const auto is_finite = [](std::uint32_t bits) { return std::isfinite(float_from_bits(bits)); };
    require(std::ranges::all_of(tables.blanks, is_finite) && std::isfinite(tables.starting_value),
            "a starting value is not finite");
    require(
        std::ranges::count(inherited, 0) == 0 &&
            (std::ranges::count(own, 0) == 0 || (inherited.empty() && tables.has_table_blanks())),
        "a table has an impossible size");

    tables.own = take_layer(tables.layout, own, has_accumulators);
    tables.inherited = take_layer(tables.layout, inherited, false);
    take(sizeof(Digest));
    require(offset_ == file_.size(), "there are bytes after its end");
    return model;
  }

  // Checks the digest at the end, and returns the SHA-256 of the whole file.
  std::string verify() const {
    Sha256 sha256;
    sha256.write_bytes(file_.first(file_.size() - sizeof(Digest)));
    const Bytes recorded = file_.last(sizeof(Digest));
    require(std::ranges::equal(sha256.digest(), recorded), "its checksum does not match");
    sha256.write_bytes(recorded);
    return sha256.hex();
  }

 private:
  void require(bool holds, std::string_view fault) const {
    if (!holds) throw UserError(fmt::format("{} is damaged: {}", name_, fault));
  }

  Bytes take(std::size_t size) {
    if (size > file_.size() - offset_) throw UserError(name_ + " is cut short");
    offset_ += size;
    return file_.subspan(offset_ - size, size);
  }

  std::string read_header() {
    require(text_of(take(kMappedMagic.size())) == kMappedMagic, "it does not begin like a .d7t");
    MemorySource numbers(take(2 * sizeof(std::uint32_t)), name_);
    const auto version = numbers.read<std::uint32_t>();
    if (version > kVersion) {
      throw UserError(fmt::format(
          "{} has format version {}, and this drop7 reads up to {}; a newer one is needed", name_,
          version, kVersion));
    }
    const Bytes header = take(numbers.read<std::uint32_t>());
    require(header.size() <= kLargestHeader, "its header is too long");
    Sha256 sha256;
    sha256.write_bytes(file_.first(offset_));
    require(std::ranges::equal(sha256.digest(), take(sizeof(Digest))),
            "its header's checksum does not match");
    take(padding_after(offset_));
    return std::string(text_of(header));
  }

  TableHistory read_history(MemorySource& header) const {
    TableHistory history;
    history.moves = header.read<std::uint64_t>();
    history.touched = header.read<std::uint64_t>();
    for (auto left = header.read<std::uint32_t>(); left != 0; --left) {
      const SeedRange seeds{header.read<std::uint32_t>(), header.read<std::uint64_t>()};
      require(seeds.count <= (std::uint64_t{1} << 32) - seeds.start, "a range of seeds overflows");
      history.seeds_read.push_back(seeds);
    }
    return history;
  }

  // A count, which must be one of the two given, and that many words.
  std::vector<std::uint32_t> read_words(MemorySource& header, std::size_t one,
                                        std::size_t other) const {
    const auto count = header.read<std::uint32_t>();
    require(count == one || count == other, "its header does not fit its layout");
    std::vector<std::uint32_t> words(count);
    for (std::uint32_t& word : words) word = header.read<std::uint32_t>();
    return words;
  }

  template <class Item>
  std::span<const Item> take_items(std::size_t count) {
    return {reinterpret_cast<const Item*>(take(count * sizeof(Item)).data()), count};
  }

  // A dense table has no groups.
  std::vector<EntryStore> take_layer(const Layout& layout, const std::vector<std::uint32_t>& sizes,
                                     bool has_accumulators) {
    std::vector<EntryStore> layer;
    const auto add = [&](auto stored, std::size_t slots) {
      layer.emplace_back(
          stored, has_accumulators ? take_items<Accumulators>(slots).data() : nullptr, owner_);
    };
    for (const std::size_t groups : sizes) {
      require(groups <= EntryStore::kMostGroups, "a table has an impossible size");
      if (groups == 0) {
        const std::size_t slots = EntryStore::dense_slots(layout.tables()[layer.size()].entries);
        add(take_items<std::uint32_t>(slots), slots);
      } else {
        add(take_items<SlotGroup>(groups), groups * kGroupSlots);
      }
    }
    return layer;
  }

  Bytes file_;
  std::shared_ptr<const void> owner_;
  std::string name_;
  std::size_t offset_ = 0;
};

}  // namespace

void write_mapped(Sha256& sink, const TableModel& model, bool with_accumulators) {
  StringSink start;
  start.write_text(kMappedMagic);
  const bool is_as_published = model.tables.layout.is_published() &&
                               std::ranges::none_of(model.tables.own, &EntryStore::is_dense);
  start.write(is_as_published ? 1 : kVersion);
  start.write_string(header_of(model, with_accumulators));
  sink.write_text(start.contents);
  sink.write_bytes(sink.digest());
  sink.write_text(std::string(padding_after(start.contents.size() + sizeof(Digest)), '\0'));
  for (const EntryStore& table : model.tables.own) {
    sink.write_bytes(std::as_bytes(table.groups()));
    sink.write_bytes(std::as_bytes(table.dense_bits()));
    if (with_accumulators) sink.write_bytes(std::as_bytes(table.all_accumulators()));
  }
  for (const EntryStore& table : model.tables.inherited)
    sink.write_bytes(std::as_bytes(table.groups()));
  sink.write_bytes(sink.digest());
}

TableFile read_mapped(Bytes bytes, const std::shared_ptr<const void>& owner,
                      const std::string& name, TableReading reading) {
  MappedReader reader(bytes, owner, name);
  TableModel model = reader.read();
  const bool verified = reading != TableReading::kUnverified;
  return {std::move(model), TableFormat::kMapped, verified ? reader.verify() : ""};
}

}  // namespace drop7
