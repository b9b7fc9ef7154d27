// The library as a guest of the interpreter.
#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <string_view>

#include "drop7/error.h"

namespace drop7::python {

// Runs `work` without the GIL, which the caller holds. Notes and progress go to sys.stderr. If a
// signal's handler raises, as Ctrl-C's does, the work is stopped and that exception is passed on.
// The interpreter's exit stops it too.
void long_call(const std::function<void()>& work);

// To sys.stdout or sys.stderr, from any thread. Throws UserError if the stream raises.
void write_to(const char* stream, std::string_view text);

// What a user's model raised. Python gets it back as it was.
class Raised : public UserError {
 public:
  explicit Raised(const pybind11::error_already_set& error)
      : UserError(pybind11::str(error.value())), error_(error) {}
  void restore() const { PyErr_SetObject(error_.type().ptr(), error_.value().ptr()); }

 private:
  pybind11::error_already_set error_;
};

// A message can hold any bytes of a file's name.
pybind11::str text_for_python(std::string_view text);

}  // namespace drop7::python
