#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace drop7::testing {

// A new folder, removed with all it holds. Its name has a space, a comma and an accent.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  // Returns the file's path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const;
  std::string read(const std::filesystem::path& name) const;

 private:
  std::filesystem::path path_;
};

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace drop7::testing
