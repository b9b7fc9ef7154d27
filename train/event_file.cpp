#include "train/event_file.h"

#include <fmt/format.h>

#include <boost/crc.hpp>
#include <chrono>

namespace drop7 {
namespace {

// The few fields of TensorFlow's event.proto and summary.proto that scalars need, by number.
enum ProtobufField : std::uint8_t {
  kWallTime = 1,
  kStep = 2,
  kFileVersion = 3,
  kSummary = 5,
  kSessionLog = 7,
  kSummaryValue = 1,
  kTag = 1,
  kSimpleValue = 2,
  kStatus = 1
};
constexpr int kStartStatus = 1;

std::string varint(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  return bytes + static_cast<char>(number);
}

std::string whole_field(ProtobufField field, std::uint64_t number) {
  return varint(field << 3) + varint(number);
}
std::string bytes_field(ProtobufField field, const std::string& bytes) {
  return varint(field << 3 | 2) + varint(bytes.size()) + bytes;
}

template <class Real>
std::string real_field(ProtobufField field, Real number) {
  return varint(field << 3 | (sizeof number == 8 ? 1 : 5))
      .append(text_of(std::as_bytes(std::span(&number, 1))));
}

// The bytes, then their masked CRC-32C.
void write_checked(ByteSink& out, Bytes bytes) {
  boost::crc_optimal<32, 0x1edc6f41, 0xffffffff, 0xffffffff, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  out.write_bytes(bytes);
  out.write<std::uint32_t>(std::rotr<std::uint32_t>(crc.checksum(), 15) + 0xa282ead8);
}

double now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// TensorBoard reads them in the order of their names.
fs::path new_file_in(const fs::path& folder) {
  prepare_output_folder(folder);
  return folder / fmt::format("events.out.tfevents.{:.6f}", now());
}

}  // namespace

EventFile::EventFile(const fs::path& folder) : file_(new_file_in(folder / "tensorboard")) {
  write(0, bytes_field(kFileVersion, "brain.Event:2"));
}

void EventFile::start(std::uint64_t moves) {
  write(moves + 1, bytes_field(kSessionLog, whole_field(kStatus, kStartStatus)));
}

void EventFile::add(std::string_view group, std::uint64_t moves, const Node& figures) {
  std::string values;
  for (const Node& figure : figures.members()) {
    if (figure.kind() == Node::Kind::kNull || figure.key() == "moves") continue;
    values +=
        bytes_field(kSummaryValue, bytes_field(kTag, fmt::format("{}/{}", group, figure.key())) +
                                       real_field(kSimpleValue, static_cast<float>(figure.real())));
  }
  write(moves, bytes_field(kSummary, values));
}

void EventFile::write(std::uint64_t step, const std::string& field) {
  const std::string event = real_field(kWallTime, now()) + whole_field(kStep, step) + field;
  const std::uint64_t length = event.size();
  StringSink record;
  write_checked(record, std::as_bytes(std::span(&length, 1)));
  write_checked(record, bytes_of(event));
  file_.append(record.contents);
}

}  // namespace drop7
