// The networks that come with the program: the built-in one, and the files that are installed.

#include <dlfcn.h>

#include <vector>

#include "base/files/embedded.h"
#include "base/files/sha256.h"
#include "nnue/value/network.h"

namespace drop7 {
namespace {

// Of an installation or a build, of the Python package, and for another program that links us.
std::vector<fs::path> model_folders() {
  constexpr const char* kModels = "share/drop7/models";
  std::error_code ignored;
  const fs::path program = fs::read_symlink("/proc/self/exe", ignored);
  Dl_info module{};
  ::dladdr(reinterpret_cast<const void*>(&model_folders), &module);
  return {program.parent_path().parent_path() / kModels,
          fs::path(module.dli_fname != nullptr ? module.dli_fname : "").parent_path() / "models",
          fs::path(DROP7_INSTALL_PREFIX) / kModels, fs::path("/usr") / kModels};
}

}  // namespace

DROP7_EMBED(builtin_network)

NetworkFile<ValueNetwork> read_builtin_network() {
  return parse_network<ValueNetwork>(builtin_network(), "the built-in network");
}

std::shared_ptr<const NetworkFile<ValueNetwork>> load_network(const fs::path& path) {
  using File = NetworkFile<ValueNetwork>;
  if (!path.empty()) return std::make_shared<File>(read_network<ValueNetwork>(path));
  static const auto builtin = std::make_shared<const File>(read_builtin_network());
  return builtin;
}

fs::path shipped_network(const std::string& sha256) {
  for (const fs::path& folder : model_folders()) {
    std::error_code missing;
    for (const fs::path& file : fs::directory_iterator(folder, missing)) {
      if (file.extension() == ".d7n" && sha256_of_file(file) == sha256) return file;
    }
  }
  return {};
}

}  // namespace drop7
