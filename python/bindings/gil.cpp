#include "python/bindings/gil.h"

#include <cxxabi.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "base/runtime/gather.h"
#include "base/runtime/host.h"
#include "base/runtime/progress.h"

namespace drop7::python {
namespace {

namespace py = pybind11;

std::atomic<std::thread::id> exiting_thread;
std::atomic<int> calls_in_library = 0;
std::atomic<int> calls_in_python = 0;

// The threads that were in them are not in a forked child.
const int kForkHandler =
    pthread_atfork(nullptr, nullptr, [] { calls_in_library = calls_in_python = 0; });

[[noreturn]] void sleep_until_exit() {
  while (true) ::pause();
}

// Before 3.14, an exiting interpreter ends a thread that wants the GIL by unwinding its stack,
// which would abort in a destructor.
template <class Call>
auto unless_exited(const Call& call) {
  try {
    return call();
  } catch (const abi::__forced_unwind&) {
    sleep_until_exit();
  }
}

void take_gil(PyThreadState* state) {
  unless_exited([state] { PyEval_RestoreThread(state); });
}

// Python's state for a thread that Python did not start.
struct KeptState {
  KeptState() {
    if (PyGILState_GetThisThreadState() != nullptr) return;
    unless_exited([] { return PyGILState_Ensure(); });
    state = PyEval_SaveThread();
  }
  KeptState(KeptState&&) = delete;
  ~KeptState() {
    if (state == nullptr || must_end()) return;
    take_gil(state);
    PyGILState_Release(PyGILState_UNLOCKED);
  }

  PyThreadState* state = nullptr;
};

}  // namespace

bool must_end() {
  const std::thread::id exiting = exiting_thread;
  return exiting != std::thread::id() && exiting != std::this_thread::get_id();
}

void raise_system_exit() {
  PyErr_SetNone(PyExc_SystemExit);
  throw py::error_already_set();
}

WithoutGil::WithoutGil() {
  // A call from a model is part of the call that runs the model.
  if (must_end() && !current_host().stop.stop_possible()) raise_system_exit();
  ++calls_in_library;
  state_ = PyEval_SaveThread();
}

WithoutGil::~WithoutGil() {
  take_gil(state_);
  --calls_in_library;
}

void with_gil(const std::function<void()>& work) {
  on_own_stack([&] {
    if (must_end() && Py_IsInitialized() == 0) sleep_until_exit();
    thread_local const KeptState kept;
    struct Held {
      PyGILState_STATE before = unless_exited([] { return PyGILState_Ensure(); });
      ~Held() { PyGILState_Release(before); }
    } const held;
    work();
  });
}

py::object call_python(py::handle function, const py::tuple& arguments) {
  ++calls_in_python;
  PyObject* result =
      unless_exited([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
  --calls_in_python;
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

void end_calls() {
  // A model may never return, and the rest of its call has stopped by then.
  constexpr double kPatienceSeconds = 2;
  exiting_thread = std::this_thread::get_id();
  for (Stopwatch in_python; calls_in_library > 0 && in_python.seconds() < kPatienceSeconds;) {
    if (calls_in_python == 0) in_python = {};
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    const py::gil_scoped_release released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace drop7::python
