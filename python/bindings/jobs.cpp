// Jobs, whose settings come as a dict and whose results go back as JSON.
#include "base/text/fields.h"
#include "python/bindings/long_call.h"
#include "python/bindings/parts.h"
#include "study/run.h"
#include "tools/cli/command.h"
#include "train/jobs/tables_job.h"
#include "train/jobs/value_job.h"

namespace drop7::python {
namespace {

// Raises TypeError for what is not None, a number, a text, a path or a list of them.
Node setting_node(const pybind11::handle& value) {
  namespace py = pybind11;
  if (py::hasattr(value, "tolist")) return setting_node(value.attr("tolist")());
  if (value.is_none()) return {};
  if (py::isinstance<py::bool_>(value)) return value.cast<bool>();
  if (py::isinstance<py::int_>(value) || py::isinstance<py::float_>(value)) {
    const std::string digits = py::str(value);
    const auto whole = parse_integer(digits);
    return whole ? Node(whole) : Node(digits);
  }
  if (!py::isinstance<py::list>(value) && !py::isinstance<py::tuple>(value))
    return py::module_::import("os").attr("fsencode")(value).cast<std::string>();
  Node list = Node::list();
  for (const py::handle& item : value) list.push(setting_node(item));
  return list;
}

template <class Job>
void bind_job(pybind11::module_& module, const char* name, Node (*run)(Job)) {
  module.def(name, [run](const pybind11::dict& settings) {
    Node table = Node::table();
    for (const auto& [key, value] : settings) table.add(pybind11::str(key), setting_node(value));
    Node result;
    long_call([&] {
      Job job;
      Fields(job).read(table);
      result = run(std::move(job));
    });
    return to_json_line(result);
  });
}

// Every command's table of fields, by its words.
std::string fields_json() {
  const std::vector types = {"flag", "integer", "real", "text", "path", "seed"};
  const std::vector rules = {"fixed", "free", "unrecorded"};
  Node all = Node::table();
  for (const auto& [words, command] : all_commands()) {
    Node& list = all.add(words, Node::list());
    for (const Field& field : command.rows()) {
      const char* rule = rules.at(static_cast<std::size_t>(field.at_resume));
      list.push(Node::table({{"name", field.name},
                             {"type", types.at(static_cast<std::size_t>(field.type))},
                             {"is_list", field.is_list},
                             {"least", field.least},
                             {"most", field.most},
                             {"help", field.help},
                             {"value_name", field.value_name},
                             {"default", field.is_required ? "required" : field.default_text},
                             {"at_resume", field.given_in_job != nullptr ? Node(rule) : Node()}}));
    }
  }
  return to_json_line(all);
}

}  // namespace

void bind_jobs(pybind11::module_& module) {
  bind_job<TablesJob>(module, "train_tables",
                      [](TablesJob job) { return to_node(train_tables(std::move(job))); });
  bind_job<ValueJob>(module, "train_value",
                     [](ValueJob job) { return to_node(train_value(std::move(job))); });
  bind_job<ScreenJob>(module, "screen", [](ScreenJob job) {
    const ScreenResult result = run_screen(std::move(job));
    return Node::table(
        {{"finished", result.is_finished}, {"text", result.text}, {"result", result.node()}});
  });
  module.def("fields_json", fields_json);
}

}  // namespace drop7::python
