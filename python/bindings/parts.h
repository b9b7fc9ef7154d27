// Each adds its part of the module drop7._core, which _core.pyi describes.
#pragma once

#include <pybind11/pybind11.h>

namespace drop7::python {

void bind_game(pybind11::module_& module);
void bind_environments(pybind11::module_& module);
void bind_policies(pybind11::module_& module);
void bind_models(pybind11::module_& module);
void bind_labels(pybind11::module_& module);
void bind_jobs(pybind11::module_& module);

}  // namespace drop7::python
