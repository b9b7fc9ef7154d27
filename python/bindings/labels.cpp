#include "python/bindings/arrays.h"
#include "python/bindings/long_call.h"
#include "python/bindings/parts.h"
#include "train/labels/label_file.h"

namespace drop7::python {
namespace {

std::unique_ptr<LabelFile> open_labels(const std::string& path) {
  std::unique_ptr<LabelFile> file;
  long_call(
      [&] { file = std::make_unique<LabelFile>(path, [](std::span<const Label> /*labels*/) {}); });
  return file;
}

std::string label_summary_json(const LabelFile& file) {
  Node node = file.summary().source.to_node();
  node.add("seeds", to_text(file.summary().seeds()));
  node.add("labels", file.summary().labels);
  return to_json_line(node);
}

py::tuple label_arrays(const LabelFile& file, std::uint64_t first, py::ssize_t count) {
  constexpr py::ssize_t kPart = 1 << 16;
  PositionArrays positions(count);
  Array<float> values(count);
  Array<float> luck(count, kDiscs);
  Array<std::uint32_t> seeds(count);
  Array<bool> held_out(count);
  long_call([&] {
    std::vector<Label> labels;
    for (py::ssize_t i = 0; i < count; ++i) {
      if (i % kPart == 0) {
        labels.resize(std::min(kPart, count - i));
        file.read(first + i, labels);
      }
      const Label& label = labels[i % kPart];
      positions.set(i, position_of(label));
      values[i] = label.value;
      for (int disc = 1; disc <= kDiscs; ++disc) luck[kDiscs * i + disc - 1] = label.luck(disc);
      seeds[i] = label.seed;
      held_out[i] = is_held_out(label.seed);
    }
  });
  return py::make_tuple(positions.boards, positions.moves_until_rise, values, luck, seeds,
                        held_out);
}

}  // namespace

void bind_labels(py::module_& module) {
  py::class_<LabelFile>(module, "LabelFile")
      .def(py::init(&open_labels))
      .def("json", label_summary_json)
      .def("read", label_arrays);
}

}  // namespace drop7::python
