#pragma once

// Remembers the large files that have been read through and found whole, so that a program which
// starts often need not read them each time. The notes lie in the user's cache folder.

#include <string>

#include "base/files/path.h"

namespace drop7 {

// Changes when the file is replaced or written to. Throws UserError.
std::string file_stamp(const fs::path& path);

// The file as it is when this is made.
class VerifiedFile {
 public:
  explicit VerifiedFile(fs::path path);

  // What remember() was told of it, or nothing.
  std::string sha256() const;
  // Does nothing if the file has changed since, or is small, or if the note cannot be written.
  void remember(const std::string& sha256) const;
  bool is_unchanged() const { return file_stamp(path_) == stamp_; }

 private:
  fs::path path_;
  std::string stamp_;
  fs::path note_;  // empty if it is not to be remembered
};

}  // namespace drop7
