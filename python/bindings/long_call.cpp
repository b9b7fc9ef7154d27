#include "python/bindings/long_call.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <map>
#include <optional>
#include <thread>

#include "base/runtime/host.h"
#include "python/bindings/gil.h"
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
  return py::hasattr(stream, "isatty") &&
         call_python(stream.attr("isatty"), py::tuple()).cast<bool>();
}

// A thread that works while its caller stays free for Python's signal handlers. It is kept for
// later calls, with whatever a model has left on it.
class Helper {
 public:
  Helper() {
    ::sem_init(&posted_, 0, 0);
    std::thread thread([this] {
      while (true) {
        if (::sem_wait(&posted_) == 0) std::exchange(task_, {})();
      }
    });
    handle_ = thread.native_handle();
    thread.detach();
  }

  std::future<void> begin(std::function<void()> work) {
    if (cpu_set_t cores; ::sched_getaffinity(0, sizeof cores, &cores) == 0)
      ::pthread_setaffinity_np(handle_, sizeof cores, &cores);
    task_ = std::packaged_task<void()>(std::move(work));
    std::future<void> done = task_.get_future();
    ::sem_post(&posted_);
    return done;
  }

 private:
  pthread_t handle_{};
  std::packaged_task<void()> task_;
  sem_t posted_{};
};

// Under the GIL. A forked child has none of its parent's.
std::vector<Helper*>& idle_helpers() {
  static auto* const by_process = new std::map<pid_t, std::vector<Helper*>>;
  return (*by_process)[::getpid()];
}

}  // namespace

py::str text_for_python(std::string_view text) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace"));
}

void write_to(const char* stream, std::string_view text) {
  with_gil([&] {
    try {
      const py::object file = py::module_::import("sys").attr(stream);
      call_python(file.attr("write"), py::make_tuple(text_for_python(text)));
      call_python(file.attr("flush"), py::tuple());
    } catch (const py::error_already_set& error) {
      throw UserError(std::string("cannot write sys.") + stream + ": " +
                      std::string(py::str(error.value())));
    }
  });
}

void long_call(const std::function<void()>& work) {
  // From a model, within another long call; or from a destructor, once no other thread may run.
  if (current_host().stop.stop_possible() || Py_IsInitialized() == 0) {
    const WithoutGil released;
    return work();
  }
  TerminalSink sink(write_note, stderr_is_terminal());
  std::stop_source stop;
  std::future<void> done;
  std::optional<py::error_already_set> signalled;
  if (idle_helpers().empty()) idle_helpers().push_back(new Helper);
  Helper* helper = idle_helpers().back();
  idle_helpers().pop_back();
  {
    const WithoutGil released;
    done = helper->begin([&] {
      const HostScope scope({stop.get_token(), &sink});
      work();
    });
    while (!stop.stop_requested() && done.wait_for(kSignalPause) != std::future_status::ready) {
      with_gil([&] {
        if (PyErr_CheckSignals() != 0) signalled.emplace();
      });
      if (signalled || must_end()) stop.request_stop();
    }
    done.wait();
  }
  idle_helpers().push_back(helper);
  if (signalled) throw py::error_already_set(*signalled);
  if (stop.stop_requested()) raise_system_exit();
  done.get();
}

}  // namespace drop7::python
