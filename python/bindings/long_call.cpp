#include "python/bindings/long_call.h"

#include <chrono>
#include <future>
#include <optional>

#include "base/runtime/host.h"
#include "tools/cli/terminal.h"

namespace drop7::python {
namespace {

namespace py = pybind11;

constexpr std::chrono::milliseconds kSignalPause(50);

void write_note(std::string_view text) {
  try {
    write_to("stderr", text);
  } catch (const UserError&) {
    return;  // work goes on even if nobody can read about it
  }
}

bool stderr_is_terminal() {
  const py::object stream = py::module_::import("sys").attr("stderr");
  return py::hasattr(stream, "isatty") && stream.attr("isatty")().cast<bool>();
}

}  // namespace

py::str text_for_python(std::string_view text) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace"));
}

void write_to(const char* stream, std::string_view text) {
  const py::gil_scoped_acquire held;
  try {
    const py::object file = py::module_::import("sys").attr(stream);
    file.attr("write")(text_for_python(text));
    file.attr("flush")();
  } catch (const py::error_already_set& error) {
    throw UserError(std::string("cannot write sys.") + stream + ": " +
                    std::string(py::str(error.value())));
  }
}

void long_call(const std::function<void()>& work) {
  if (current_host().stop.stop_possible()) {  // from a model, within another long call
    const py::gil_scoped_release released;
    return work();
  }
  TerminalSink sink(write_note, stderr_is_terminal());
  std::stop_source stop;
  std::future<void> done;
  std::optional<py::error_already_set> signalled;
  {
    const py::gil_scoped_release released;
    // Python runs its handlers only on the main thread, so this one stays free for them.
    done = std::async(std::launch::async, [&] {
      const HostScope scope({stop.get_token(), &sink});
      work();
    });
    while (done.wait_for(kSignalPause) != std::future_status::ready) {
      if (signalled) continue;
      const py::gil_scoped_acquire held;
      if (PyErr_CheckSignals() == 0) continue;
      signalled.emplace();
      stop.request_stop();
    }
  }
  if (signalled) throw py::error_already_set(*signalled);
  done.get();
}

}  // namespace drop7::python
