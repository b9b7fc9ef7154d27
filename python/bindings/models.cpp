// Python's leaves and policies, for us to call.
#include <pybind11/stl.h>

#include <cmath>

#include "base/files/sha256.h"
#include "base/runtime/gather.h"
#include "base/runtime/host.h"
#include "base/text/text.h"
#include "python/bindings/arrays.h"
#include "python/bindings/gil.h"
#include "python/bindings/long_call.h"
#include "python/bindings/parts.h"
#include "search/named/names.h"
#include "search/registry.h"
#include "search/root.h"

namespace drop7::python {
namespace {

// Maps the arrays of some positions to `width` numbers for each. The package has wrapped the user's
// function in checks.
class PythonCall final : public GatheredCall {
 public:
  PythonCall(py::object function, std::size_t width, std::size_t batch)
      : GatheredCall(batch), function_(std::move(function)), width_(width) {}
  PythonCall(PythonCall&&) = delete;
  ~PythonCall() override {
    with_gil([this] { function_ = {}; });
  }

  void serve(std::span<const Request> requests) const override {
    // A slow model must not hold a stop back until its search is over.
    if (stop_requested()) throw Interrupted("interrupted while a model was called");
    py::ssize_t count = 0;
    for (const Request& request : requests) count += static_cast<py::ssize_t>(request.count);

    with_gil([&] { serve(requests, count); });
  }

 private:
  void serve(std::span<const Request> requests, py::ssize_t count) const {
    PositionArrays asked(count);
    {
      const WithoutGil released;
      std::size_t row = 0;
      for (const Request& request : requests) {
        for (const Position& position :
             std::span(static_cast<const Position*>(request.questions), request.count))
          asked.set(row++, position);
      }
    }
    const Array<double> answers = answers_to(asked);
    if (answers.size() != count * static_cast<py::ssize_t>(width_))
      throw std::logic_error("a model's answers were not checked");
    const double* answer = answers.data();
    for (const Request& request : requests) {
      std::copy_n(answer, request.count * width_, static_cast<double*>(request.answers));
      answer += request.count * width_;
    }
  }

  Array<double> answers_to(const PositionArrays& asked) const {
    try {
      return Array<double>(call_python(
          function_, py::make_tuple(asked.boards, asked.next_discs, asked.moves_until_rise)));
    } catch (const py::error_already_set& error) {
      if (error.matches(PyExc_KeyboardInterrupt)) throw Interrupted("interrupted in a model");
      throw Raised(error);
    }
  }

  py::object function_;
  std::size_t width_;
};

class PythonLeaf final : public Leaf {
 public:
  PythonLeaf(py::object function, std::size_t batch, bool points_to_come, bool reads_next_disc,
             bool predicts_errors)
      : call_(std::move(function), predicts_errors ? 2 : 1, batch),
        points_to_come_(points_to_come),
        reads_next_disc_(reads_next_disc),
        predicts_errors_(predicts_errors) {}

  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    if (!predicts_errors_) return call_.call({positions.data(), values.data(), positions.size()});
    std::vector<double> unused(positions.size());
    evaluate_with_errors(positions, values, unused);
  }

  void evaluate_with_errors(std::span<const Position> positions, std::span<double> values,
                            std::span<double> errors) const override {
    if (!predicts_errors_) return Leaf::evaluate_with_errors(positions, values, errors);
    std::vector<double> pairs(2 * positions.size());
    call_.call({positions.data(), pairs.data(), positions.size()});
    for (std::size_t i = 0; i < positions.size(); ++i) {
      values[i] = pairs[2 * i];
      errors[i] = pairs[2 * i + 1];
    }
  }

  // In one call, where the default would make several.
  void evaluate_discs(std::span<const Position> positions, std::span<const DiscSet> wanted,
                      std::span<DiscValues> values) const override {
    if (reads_next_disc_) return Leaf::evaluate_discs(positions, wanted, values);
    std::vector<double> once(positions.size());
    evaluate(positions, once);
    for (std::size_t i = 0; i < once.size(); ++i) values[i].fill(once[i]);
  }

  bool reads_next_disc() const override { return reads_next_disc_; }
  bool estimates_points_to_come() const override { return points_to_come_; }
  bool predicts_errors() const override { return predicts_errors_; }
  bool values_search_play() const override { return predicts_errors_; }  // as for a value network

 private:
  PythonCall call_;
  bool points_to_come_;
  bool reads_next_disc_;
  bool predicts_errors_;
};

struct PolicyAnswer {
  double column;  // 0 to 6, or NaN if there are scores
  std::array<double, kColumns> scores;
};

Decision decide_by(const std::shared_ptr<PythonCall>& call, const Position& position,
                   ColumnSet allowed) {
  const ColumnSet playable = position.is_finished() ? 0 : allowed & open_columns(position.board);
  if (playable == 0) return {};
  PolicyAnswer answer{};
  call->call({&position, &answer, 1});

  Decision decision{.depth = 1};
  const bool scored = std::isnan(answer.column);
  for (const int column : kColumnOrder) {
    if (!contains(playable, column)) continue;
    if (scored) decision.values[column] = answer.scores[column];
    if (decision.column == kNoColumn || decision.values[column] > decision.values[decision.column])
      decision.column = column;
  }
  // A function that names a column cannot be told of a limit, so the most central one stands in
  // for an open column that is not allowed.
  const int named = scored ? decision.column : static_cast<int>(answer.column);
  if (contains(playable, named) || !position.board.is_open(named)) decision.column = named;
  return decision;
}

void add_policy(const PolicyInfo& info, const py::object& function, std::size_t batch) {
  const auto call = std::make_shared<PythonCall>(function, 1 + kColumns, batch);
  register_policy({info.name, {}, [=](const PolicySpec& /*spec*/) {
                     return policy_of(info, std::bind_front(decide_by, call));
                   }});
}

void add_leaf(const PolicyInfo& info, const py::object& function, std::size_t batch,
              bool points_to_come, bool reads_next_disc, bool errors) {
  const auto leaf =
      std::make_shared<PythonLeaf>(function, batch, points_to_come, reads_next_disc, errors);
  register_leaf({.name = info.name,
                 .takes = {.blend = true},
                 .load =
                     [=](const PolicySpec& /*spec*/) {
                       return LoadedLeaf{leaf, info};
                     },
                 .points_to_come = points_to_come});
}

using Seeds = std::pair<std::uint32_t, std::uint64_t>;

PolicyInfo describe(const std::string& name, const std::vector<std::string>& files,
                    const std::vector<Seeds>& seeds_read, double tolerance) {
  std::vector<std::string> hashes(files.size());
  long_call([&] { std::ranges::transform(files, hashes.begin(), sha256_of_file); });
  PolicyInfo info{.name = usual_spelling(name),
                  .model_sha256 = join(hashes, " "),
                  .repeatable = tolerance == 0,
                  .tolerance = tolerance};
  for (const auto& [start, count] : seeds_read)
    info.seeds_read.push_back(make_seed_range(start, count));
  return info;
}

}  // namespace

void bind_models(py::module_& module) {
  const py::class_<PolicyInfo> info_class(module, "Info");
  module.def("describe", describe);
  module.def("register_leaf", add_leaf);
  module.def("register_policy", add_policy);
  module.def("unregister", unregister_name);
}

}  // namespace drop7::python
