#include "analysis/table_reads.h"

#include "base/runtime/host.h"
#include "drop7/error.h"
#include "drop7/random.h"
#include "search/ntuple/leaf.h"
#include "search/registry.h"
#include "search/wrapped_leaf.h"

namespace drop7 {
namespace {

// Keeps one in eight of the boards that it values.
struct ThinningLeaf final : WrappedLeaf {
  using WrappedLeaf::WrappedLeaf;

  bool samples_its_boards() const override { return true; }
  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    inner->evaluate(positions, values);
    for (const Position& position : positions) {
      if (below(8, random.next()) == 0) kept.push_back(position);
    }
  }

  mutable Mulberry32 random{1};
  mutable std::vector<Position> kept;
};

}  // namespace

ReadCounts count_search_reads(const fs::path& file, PolicySpec search, int moves,
                              std::vector<FillRow>& rows) {
  if (policy_kind(search.policy).leaf != "ntuple" || search.policy.ends_with("direct") ||
      !search.weights.empty())
    throw UserError("--policy must be a search like ntuple-d1s7 or ntuple-tree, with no weights");
  search.weights = file;
  const auto tables = load_table_file(search);
  ReadCounts counts{make_policy(search)->info().name};

  // A search runs alike over any leaf. So the tables, with their parameters, stand in for a
  // network.
  PolicySpec of_leaf{"ntuple", std::exchange(search.weights, {})};
  for (const Parameter& parameter : ntuple_family().parameters)
    of_leaf.parameters.insert(search.parameters.extract(parameter.name));
  const auto leaf = std::make_shared<ThinningLeaf>(load_leaf(of_leaf).leaf);
  search.value_leaf = leaf;
  search.policy = "value" + search.policy.substr(search.policy.find('-'));
  const std::shared_ptr<const Policy> policy = make_policy(search);

  Mulberry32 chance(0x52454144);
  Position position = opening_position();
  for (int move = 0; move < moves; ++move) {
    if (stop_requested()) throw Interrupted("interrupted while counting reads");
    leaf->kept.clear();
    position.next_disc = static_cast<std::uint8_t>(disc_from(chance.next()));
    if (play_move(position, policy->decide(position).column, chance).over)
      position = opening_position();
    counts.boards += leaf->kept.size();
    counts.boards_with_untouched += count_reads(tables->model.tables, leaf->kept, rows);
  }
  for (const FillRow& row : rows) counts.untouched_reads += row.untouched_reads;
  return counts;
}

}  // namespace drop7
