// The module drop7._core: its errors, and the commands, seeds and records.
#include <pybind11/stl.h>
#include <unistd.h>

#include <memory>
#include <system_error>

#include "base/runs/run_folder.h"
#include "base/runtime/host.h"
#include "base/runtime/machine.h"
#include "checks/check.h"
#include "drop7/version.h"
#include "play/ledger/ledger.h"
#include "play/runner.h"
#include "python/bindings/gil.h"
#include "python/bindings/long_call.h"
#include "python/bindings/parts.h"
#include "screen/records/artifact.h"
#include "screen/records/result.h"
#include "screen/records/run_files.h"
#include "tools/cli/command.h"
#include "tools/program.h"
#include "train/progress_log.h"

namespace drop7::python {
namespace {

namespace py = pybind11;

PyObject* error_type = nullptr;  // the module keeps it alive

void translate(std::exception_ptr thrown) {
  const auto raise = [](PyObject* type, const std::exception& error) {
    PyErr_SetObject(type, text_for_python(error.what()).ptr());
  };
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Raised& error) {
    error.restore();
  } catch (const UserError& error) {
    raise(error_type, error);
  } catch (const CheckFailure& error) {
    raise(error_type, error);
  } catch (const Paused& error) {
    raise(error_type, error);
  } catch (const std::system_error& error) {
    raise(error_type, error);
  } catch (const Interrupted& error) {
    raise(PyExc_KeyboardInterrupt, error);
  }
}

int run_command(std::vector<std::string> words) {
  // Commands keep their options in one place. A forked child has not the thread that runs one.
  static pid_t running = 0;
  if (running == ::getpid()) throw UserError("another call of drop7.main is running");
  running = ::getpid();
  const std::unique_ptr<pid_t, void (*)(pid_t*)> mark(&running, [](pid_t* id) { *id = 0; });
  std::vector<char*> argv(words.size());
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  int status = 0;
  long_call([&] { status = drop7_main(static_cast<int>(argv.size()), argv.data()); });
  return status;
}

std::string games_json(const std::string& file) {
  Node rows = Node::list();
  long_call([&] {
    for (const ArmGames& arm : read_artifact(file)) {
      for (const GameRecord& game : arm.games) {
        Node& row = rows.push(Node::table({{"arm", arm.name}, {"seed", game.seed}}));
        row.add_all(game_summary_node(game, arm.beta.has_value()));
      }
    }
  });
  return to_json_line(rows);
}

std::string result_json(const std::string& folder) {
  Node result;
  long_call([&] {
    const Run run = parse_run(read_run_files(folder));
    result = result_node(run, analyse(run, default_threads()));
  });
  return to_json_line(result);
}

std::string log_json(const std::string& file) {
  const RunHistory history = read_progress_log(file);
  Node rows = Node::list();
  for (const ChunkRecord& chunk : history.chunks) rows.push(to_node(chunk)).add("event", "chunk");
  for (const ValidationPoint& point : history.points)
    rows.push(to_node(point)).add("event", "validation");
  return to_json_line(rows);
}

void bind_all(py::module_& module) {
  error_type = PyErr_NewExceptionWithDoc(
      "drop7.Error", "Bad input, a damaged file or a failing model.", PyExc_ValueError, nullptr);
  module.add_object("Error", error_type);
  py::register_local_exception_translator(translate);
  redirect_print([](std::string_view text) { write_to("stdout", text); });

  module.attr("version") = std::string(program_version());
  module.def("default_threads", default_threads);
  module.def("main", run_command);
  module.def("end_calls", end_calls);
  module.def("parse_seeds", [](const std::string& text) {
    const SeedRange seeds = parse_seed_range(text);
    return std::pair(seeds.start, seeds.count);
  });
  module.def("is_protected", [](std::uint32_t start, std::uint64_t count) {
    return touches_protected_seeds({start, count});
  });
  module.def("record_training", [](const std::string& ledger, std::uint32_t start,
                                   std::uint64_t count, const std::string& purpose) {
    long_call([&] { record_read(ledger, {start, count}, "training", purpose); });
  });
  py::class_<RunFolder>(module, "RunFolder")
      .def(py::init([](const std::string& folder, const std::string& kind,
                       const std::vector<std::string>& files, bool holds_run) {
        auto run = std::make_unique<RunFolder>(folder, kind, files, holds_run);
        for (const std::string& name : files) run->own(name);  // the script writes them itself
        return run;
      }))
      .def("hold_to", [](RunFolder& run, const std::string& json, bool has_results) {
        run.hold_to("setup", parse_json(json), has_results);
      });
  module.def("games_json", games_json);
  module.def("result_json", result_json);
  module.def("log_json", log_json);
  bind_game(module);
  bind_environments(module);
  bind_policies(module);
  bind_models(module);
  bind_labels(module);
  bind_jobs(module);
}

}  // namespace
}  // namespace drop7::python

PYBIND11_MODULE(_core, module) { drop7::python::bind_all(module); }
