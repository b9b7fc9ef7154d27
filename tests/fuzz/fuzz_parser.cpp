// The libFuzzer entry points. $DROP7_PARSER names the parser.

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "base/files/file.h"
#include "drop7/error.h"
#include "tests/fuzz/parsers.h"

namespace {

const drop7::testing::Parser& chosen_parser() {
  const char* name = std::getenv("DROP7_PARSER");
  std::string names;
  for (const auto& parser : drop7::testing::parsers()) {
    if (name != nullptr && parser.name == name) return parser;
    names += " " + parser.name;
  }
  std::cerr << "Set DROP7_PARSER to one of:" << names << '\n';
  std::exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::string& sample = chosen_parser().sample;
  for (int i = 1; i < *argc; ++i) {
    const std::filesystem::path corpus = (*argv)[i];
    if (!std::filesystem::is_directory(corpus)) continue;
    drop7::write_file(corpus / "sample", sample);
    break;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto& parser = chosen_parser();
  try {
    parser.parse({reinterpret_cast<const char*>(data), size});
  } catch (const drop7::UserError&) {
    return 0;  // A refusal is as good an answer as any.
  }
  return 0;
}
