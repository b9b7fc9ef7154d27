// Our policies and leaves, for Python to call.
#include "search/policies.h"

#include <pybind11/stl.h>

#include <cmath>
#include <numeric>

#include "base/runtime/gather.h"
#include "base/runtime/host.h"
#include "base/runtime/machine.h"
#include "base/runtime/parallel.h"
#include "embed/harness.h"
#include "nnue/published/network.h"
#include "play/game.h"
#include "play/runner.h"
#include "python/bindings/arrays.h"
#include "python/bindings/gil.h"
#include "python/bindings/long_call.h"
#include "python/bindings/parts.h"
#include "search/spelling.h"

namespace drop7::python {
namespace {

using Settings = std::map<std::string, std::string>;

// Calls `kLoad` on a spec. A relative path starts at `folder` if it is there, as it may not be on
// another machine.
template <class Loaded, auto kLoad>
Loaded load_named(const std::string& text, const Settings& settings, const std::string& folder) {
  PolicySpec spec = parse_policy(text);
  for (const auto& [key, value] : settings) set_setting(spec, key, value);
  if (!spec.weights.empty() && fs::exists(folder / spec.weights))
    spec.weights = folder / spec.weights;
  if (fs::exists(folder)) spec.folder = folder;
  Loaded loaded;
  long_call([&] { loaded = {kLoad(spec)}; });
  return loaded;
}

struct LoadedPolicy {
  std::shared_ptr<const Policy> policy;
};

void stop_if_asked() {
  if (stop_requested()) throw Interrupted("interrupted");
}

py::tuple decide(const LoadedPolicy& loaded, const py::tuple& arrays, int threads) {
  const std::vector<Position> positions = read_positions(arrays);
  const auto count = static_cast<py::ssize_t>(positions.size());
  Array<std::int64_t> columns(count);
  Array<double> values(count, kColumns);
  long_call([&] {
    const std::string name = loaded.policy->info().name;
    ProgressMeter meter("Deciding", count, "positions");
    gathering_for(threads, count, [&](std::uint64_t i) {
      const Decision decision = loaded.policy->decide(positions[i]);
      stop_if_asked();
      if (!positions[i].is_finished()) require_no_forfeit(name, decision, positions[i]);
      columns[i] = decision.column;
      for (int column = 0; column < kColumns; ++column)
        values[i * kColumns + column] = decision.values[column].value_or(NAN);
      meter.advance();
    });
  });
  return py::make_tuple(columns, values);
}

std::string play(const LoadedPolicy& loaded, std::uint32_t start, std::uint64_t count, int move_cap,
                 int threads, const std::string& ledger, bool allow_protected_seeds) {
  Node rows = Node::list();
  long_call([&] {
    const Harness harness({current_host(), threads, ledger, allow_protected_seeds});
    for (const GameRecord& game : harness.play(*loaded.policy, {start, count}, move_cap))
      rows.push(game_summary_node(game, false)).add("seed", game.seed);
  });
  return to_json_line(rows);
}

// A finished game is worth 0. Without `dealt`, a value is the mean over the seven discs.
void evaluate_part(const Leaf& leaf, std::span<const Position> positions, bool dealt,
                   double* values, double* errors) {
  std::vector<Position> open;
  open.reserve(positions.size());
  std::ranges::remove_copy_if(positions, std::back_inserter(open), &Position::is_finished);
  std::vector<double> found(open.size());
  std::vector<double> doubts(errors != nullptr ? open.size() : 0);
  if (errors != nullptr) {
    leaf.evaluate_with_errors(open, found, doubts);
  } else if (dealt || !leaf.reads_next_disc()) {
    leaf.evaluate(open, found);
  } else {
    std::vector<DiscValues> by_disc(open.size());
    leaf.evaluate_discs(open, std::vector<DiscSet>(open.size(), kEveryDisc), by_disc);
    for (std::size_t i = 0; i < open.size(); ++i)
      found[i] = std::accumulate(by_disc[i].begin(), by_disc[i].end(), 0.0) / kDiscs;
  }
  const auto spread = [&](const double* next, double* out) {
    for (const Position& position : positions) *out++ = position.is_finished() ? 0 : *next++;
  };
  spread(found.data(), values);
  if (errors != nullptr) spread(doubts.data(), errors);
}

// A row of values, and if asked a row of errors.
Array<double> evaluate(const LoadedLeaf& loaded, const py::tuple& arrays, bool dealt, bool errors) {
  if (errors && !loaded.leaf->predicts_errors())
    throw UserError("the leaf " + loaded.info.name + " predicts no errors");
  constexpr std::size_t kPart = 8192;
  const std::vector<Position> positions = read_positions(arrays);
  Array<double> values(errors ? 2 : 1, positions.size());
  const auto evaluate_from = [&](std::size_t first) {
    double* out = values.mutable_data() + first;
    evaluate_part(*loaded.leaf,
                  std::span(positions).subspan(first, std::min(kPart, positions.size() - first)),
                  dealt, out, errors ? out + positions.size() : nullptr);
  };
  if (positions.size() <= kPart) {  // over before anyone could press a key
    const WithoutGil released;
    evaluate_from(0);
  } else {
    long_call([&] {
      ProgressMeter meter("Evaluating", positions.size(), "boards");
      for (std::size_t first = 0; first < positions.size(); first += kPart) {
        stop_if_asked();
        evaluate_from(first);
        meter.update(first);
      }
    });
  }
  return values;
}

Array<float> published_outputs(const std::string& file, const py::tuple& arrays) {
  const std::vector<Position> positions = read_positions(arrays);
  Array<float> outputs(positions.size() * Outputs().size());
  long_call([&, out = outputs.mutable_data()] {
    const auto network = read_published_network(file).network;
    parallel_for(default_threads(), positions.size(), [&](std::uint64_t i) {
      stop_if_asked();
      std::ranges::copy(network->outputs(positions[i]), out + i * Outputs().size());
    });
  });
  return outputs;
}

}  // namespace

void bind_policies(py::module_& module) {
  module.def("published_outputs", published_outputs);
  py::class_<LoadedPolicy>(module, "Policy")
      .def(py::init(&load_named<LoadedPolicy, make_policy>))
      .def("name", [](const LoadedPolicy& loaded) { return loaded.policy->info().name; })
      .def("sha256", [](const LoadedPolicy& loaded) { return loaded.policy->info().model_sha256; })
      .def("decide", decide)
      .def("play", play);
  py::class_<LoadedLeaf>(module, "Leaf")
      .def(py::init(&load_named<LoadedLeaf, load_leaf>))
      .def("name", [](const LoadedLeaf& loaded) { return loaded.info.name; })
      .def("sha256", [](const LoadedLeaf& loaded) { return loaded.info.model_sha256; })
      .def("seeds_read",
           [](const LoadedLeaf& loaded) {
             std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
             for (const SeedRange& seeds : loaded.info.seeds_read)
               ranges.emplace_back(seeds.start, seeds.end());
             return ranges;
           })
      .def("evaluate", evaluate);
}

}  // namespace drop7::python
