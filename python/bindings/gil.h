// Crossing between Python and the library, in ways that are safe while the interpreter exits.
#pragma once

#include <pybind11/pybind11.h>

#include <functional>

namespace drop7::python {

// Lets go of the GIL, which this thread holds. The interpreter's exit waits for it to end, since
// the library's statics are then destroyed. After that, it raises SystemExit on any other thread.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(WithoutGil&&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;
};

// Runs `work` with the GIL, from any thread, on the thread's own stack. A thread of ours keeps its
// Python state, and so its `threading.local`, for as long as it lives.
void with_gil(const std::function<void()>& work);

// For a function that may let go of the GIL.
pybind11::object call_python(pybind11::handle function, const pybind11::tuple& arguments);

// Whether the interpreter is exiting, and on another thread than this.
bool must_end();
[[noreturn]] void raise_system_exit();

// For `atexit`: waits until other threads have left the library.
void end_calls();

}  // namespace drop7::python
