#include "base/files/npz.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <exception>
#include <memory>

#include "drop7/error.h"

namespace drop7 {
namespace {

// Stores its entries as they are, as numpy.savez does.
class ZipSink final : public ByteSink {
 public:
  explicit ZipSink(ByteSink& out) : out_(out) {
    check(archive_write_set_format_zip(zip_.get()));
    check(archive_write_zip_set_compression_store(zip_.get()));
    check(archive_write_set_bytes_in_last_block(zip_.get(), 1));
    check(archive_write_open(zip_.get(), this, nullptr, pass_on, nullptr));
  }

  void begin(const std::string& name, std::uint64_t size) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(size));
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    check(archive_write_header(zip_.get(), entry.get()));
  }

  void write_bytes(Bytes bytes) override {
    check(archive_write_data(zip_.get(), bytes.data(), bytes.size()));
  }
  void finish() { check(archive_write_close(zip_.get())); }

 private:
  static la_ssize_t pass_on(archive* /*zip*/, void* self, const void* bytes, std::size_t size) {
    auto& sink = *static_cast<ZipSink*>(self);
    try {
      sink.out_.write_bytes({static_cast<const std::byte*>(bytes), size});
      return static_cast<la_ssize_t>(size);
    } catch (...) {
      sink.failure_ = std::current_exception();
      return -1;
    }
  }

  void check(la_ssize_t result) const {
    if (failure_) std::rethrow_exception(failure_);
    if (result < 0)
      throw UserError(fmt::format("cannot make a zip file: {}", archive_error_string(zip_.get())));
  }

  ByteSink& out_;
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> zip_{archive_write_new(), archive_write_free};
};

}  // namespace

// Version 1.0 of .npy, padded so that the data is aligned.
std::string NpzFile::Array::header(std::uint64_t rows) const {
  constexpr std::size_t kHeaderBytes = 128;
  constexpr std::string_view kMagic("\x93NUMPY\1\0", 8);
  const std::string fields =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},{})}}", type, rows, shape);
  const auto length = static_cast<std::uint16_t>(kHeaderBytes - kMagic.size() - 2);
  StringSink header;
  header.write_text(kMagic);
  header.write(length);
  header.write_text(fmt::format("{:<{}}\n", fields, length - 1));
  return header.contents;
}

ByteSink& NpzFile::next_array(const char* name, char kind, std::size_t size,
                              std::initializer_list<int> shape) {
  if (arrays_.empty() || arrays_.front().name == name) {
    next_ = 0;
    ++rows_;
  }
  if (next_ == arrays_.size()) {
    Array& array = arrays_.emplace_back(path_);
    array.name = name;
    array.type = fmt::format("{}{}{}", size == 1 ? '|' : '<', kind, size);
    for (const int length : shape) array.shape += fmt::format("{},", length);
  }
  return arrays_[next_++].bytes;
}

void NpzFile::commit(std::string_view comment) {
  ZipSink zip(file_);
  for (; !arrays_.empty(); arrays_.pop_front()) {
    Array& array = arrays_.front();
    const std::string header = array.header(rows_);
    zip.begin(array.name + ".npy", header.size() + array.bytes.size());
    zip.write_text(header);
    array.bytes.copy_to(zip);
  }
  zip.finish();
  // A zip file ends with the length of its comment, which the library leaves at 0.
  const auto length = static_cast<std::uint16_t>(std::min<std::size_t>(comment.size(), UINT16_MAX));
  file_.write_at(file_.size() - sizeof length, std::as_bytes(std::span(&length, 1)));
  file_.write_text(comment.substr(0, length));
  file_.commit();
}

}  // namespace drop7
