#include "screen/records/manifest.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/sha256.h"
#include "base/text/document.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

constexpr const char* kManifestFormat = "drop7-manifest";
constexpr int kManifestVersion = 1;

}  // namespace

bool is_publishable_path(const std::string& path) {
  const std::vector<std::string> parts = split(path, "/");
  const auto is_odd = [](unsigned char letter) { return letter < ' ' || letter == '\\'; };
  return !parts.empty() && !path.starts_with('/') &&
         std::none_of(path.begin(), path.end(), is_odd) &&
         std::find(parts.begin(), parts.end(), "..") == parts.end() &&
         parse_json(to_json(path)).text() == path;  // which is so only for UTF-8
}

std::string manifest_json(const std::vector<PublishedFile>& files) {
  Node root = Node::table({{"format", kManifestFormat}, {"version", kManifestVersion}});
  Node& list = root.add("files", Node::list());
  for (const PublishedFile& file : files) {
    list.push(Node::table({{"path", file.path},
                           {"bytes", file.bytes},
                           {"sha256", file.sha256},
                           {"compressed", file.compressed},
                           {"stored_sha256", file.stored_sha256}}));
  }
  return to_json(root);
}

std::vector<PublishedFile> parse_manifest(std::string_view json) {
  const Node root = parse_json(json);
  root.require_format(kManifestFormat, kManifestVersion);
  std::vector<PublishedFile> files;
  for (const Node& node : root.at("files").items()) {
    const std::string& path = node.at("path").text();
    if (!is_publishable_path(path)) node.fail(in_quotes(path) + " is not a path within the folder");
    files.push_back({path, static_cast<std::uint64_t>(node.at("bytes").integer(0)),
                     node.at("compressed").boolean(), node.at("sha256").text(),
                     node.at("stored_sha256").text()});
  }
  return files;
}

std::string sums_text(const std::vector<PublishedFile>& files, std::string_view manifest) {
  std::string text = manifest_sum_line(manifest);
  for (const PublishedFile& file : files) {
    text += fmt::format("{}  {}\n", file.stored_sha256, file.stored_path());
    if (file.compressed) text += fmt::format("# decompressed: {}  {}\n", file.sha256, file.path);
  }
  return text;
}

std::string manifest_sum_line(std::string_view manifest) {
  return fmt::format("{}  {}\n", sha256_of(bytes_of(manifest)), kManifestFile);
}

}  // namespace drop7
