#include "search/ntuple/leaf.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/files/verified.h"
#include "base/text/document.h"
#include "drop7/error.h"
#include "ntuple/direct.h"
#include "ntuple/edits.h"
#include "ntuple/evaluate.h"

namespace drop7 {
namespace {

double points_from(float rises) { return static_cast<double>(rises) * kRisePoints; }

class TableLeaf final : public Leaf {
 public:
  explicit TableLeaf(std::shared_ptr<const Tables> tables) : tables_(std::move(tables)) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    std::array<float, 256> rises;
    for (std::size_t first = 0; first < positions.size(); first += rises.size()) {
      const std::size_t count = std::min(rises.size(), positions.size() - first);
      evaluate_tables(*tables_, positions.subspan(first, count), rises);
      for (std::size_t i = 0; i < count; ++i) values[first + i] = points_from(rises[i]);
    }
  }
  bool reads_next_disc() const override { return false; }
  bool estimates_points_to_come() const override { return true; }

 private:
  std::shared_ptr<const Tables> tables_;
};

// Without reading through a file that is as it was when it was last verified.
TableFile read_quickly(const fs::path& path) {
  const VerifiedFile known(path);
  if (std::string sha256 = known.sha256(); !sha256.empty()) {
    TableFile file = read_tables(path, TableReading::kUnverified);
    file.sha256 = std::move(sha256);
    if (known.is_unchanged()) return file;
  }
  TableFile file = read_tables(path);
  known.remember(file.sha256);
  return file;
}

constexpr const char* kUntouched = "untouched";
constexpr const char* kUntouchedStep = "untouched_step";

// The spec's tables as it prices them, and their record. The record has only the prices that are
// set, so that it stays that of the published policies.
std::pair<std::shared_ptr<const Tables>, PolicyInfo> tables_of(const PolicySpec& spec,
                                                               std::string name) {
  const std::shared_ptr<const TableFile> file = load_table_file(spec);
  PolicyInfo info{std::move(name), file->sha256, file->model.history.seeds_read};
  const auto price = [&](const char* key, double usual) {
    const auto set = spec.parameters.find(key);
    if (set != spec.parameters.end()) usual = info.parameters[key] = set->second;
    return static_cast<float>(usual) * file->model.tables.starting_value;
  };
  const UntouchedPrice prices{price(kUntouched, 1), price(kUntouchedStep, 0)};
  if (info.parameters.empty()) return {{file, &file->model.tables}, info};

  // It shares the file's entries, and holds the file so that other policies share them too.
  const std::shared_ptr<Tables> priced(new Tables(file->model.tables),
                                       [file](const Tables* tables) { delete tables; });
  reading(spec.weights.string(), [&] {
    require_unedited(*priced);
    if (priced->starting_value == 0)
      throw UserError(
          "these tables began at 0, so every share of their starting value is the same");
  });
  priced->untouched = prices;
  return {priced, info};
}

}  // namespace

std::shared_ptr<const Leaf> make_table_leaf(std::shared_ptr<const Tables> tables) {
  return std::make_shared<TableLeaf>(std::move(tables));
}

std::shared_ptr<const Leaf> borrow_table_leaf(const Tables& tables) {
  return make_table_leaf({std::shared_ptr<void>(), &tables});
}

std::shared_ptr<const Policy> make_direct_policy(std::shared_ptr<const Tables> tables,
                                                 PolicyInfo info) {
  return policy_of(
      std::move(info), [own = std::move(tables)](const Position& position, ColumnSet allowed) {
        thread_local DirectPlayer player;
        const DirectChoice choice = player.choose(*own, position, allowed);
        if (choice.column < 0) return Decision();
        Decision decision{choice.column, {}, static_cast<std::uint64_t>(choice.work), 1};
        for (int column = 0; column < kColumns; ++column) {
          if (const auto& rises = choice.rises[column])
            decision.values[column] = points_from(*rises);
        }
        return decision;
      });
}

std::shared_ptr<const TableFile> load_table_file(const PolicySpec& spec) {
  if (spec.weights.empty()) {
    throw UserError("the policy " + spec.policy +
                    " needs weights: a file from `drop7 train tables`");
  }
  if (spec.quick_load) return std::make_shared<TableFile>(read_quickly(spec.weights));
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const TableFile>> loaded;
  const std::lock_guard lock(mutex);
  std::weak_ptr<const TableFile>& held = loaded[file_stamp(spec.weights)];
  std::shared_ptr<const TableFile> file = held.lock();
  if (file == nullptr) held = file = std::make_shared<TableFile>(read_tables(spec.weights));
  return file;
}

LeafFamily ntuple_family() {
  const auto load = [](const PolicySpec& spec) {
    const auto [tables, info] = tables_of(spec, "ntuple");
    return LoadedLeaf{make_table_leaf(tables), info};
  };
  const auto make_direct = [](const PolicySpec& spec) {
    const auto [tables, info] = tables_of(spec, "ntuple-direct");
    return make_direct_policy(tables, info);
  };
  return {.name = "ntuple",
          .takes = {.weights = true, .blend = true},
          .load = load,
          .make_direct = make_direct,
          .parameters = {{kUntouched, -10, 10}, {kUntouchedStep, -10, 10}},
          .points_to_come = true,
          .usual_betas = {0.3, 0.45, 0.6}};
}

}  // namespace drop7
