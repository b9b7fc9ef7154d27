#include "tests/support/temp_folder.h"

#include <cstdlib>

#include "base/files/file.h"

namespace drop7::testing {

TempFolder::TempFolder() {
  std::string name = std::filesystem::temp_directory_path() / "drop7 café,XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_file_error("make", name);
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::filesystem::path& name,
                                        std::string_view contents) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  write_file(file, contents);
  return file;
}

std::string TempFolder::read(const std::filesystem::path& name) const {
  return read_file(path_ / name);
}

}  // namespace drop7::testing
