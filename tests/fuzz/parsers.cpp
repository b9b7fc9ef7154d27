#include "tests/fuzz/parsers.h"

#include <algorithm>
#include <fstream>
#include <numeric>
#include <stdexcept>

#include "analysis/suite.h"
#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/text.h"
#include "drop7/typed.h"
#include "nnue/network_file.h"
#include "nnue/survival/to_published.h"
#include "ntuple/formats.h"
#include "play/game.h"
#include "play/journal.h"
#include "play/round_file.h"
#include "play/saved/game_file.h"
#include "screen/records/artifact.h"
#include "screen/records/plan.h"
#include "screen/records/publish.h"
#include "search/d7p/protocol.h"
#include "search/fair/weights.h"
#include "search/ntuple/leaf.h"
#include "search/registry.h"
#include "search/spelling.h"
#include "search/survival/leaf.h"
#include "search/value/leaf.h"
#include "study/study.h"
#include "study/sweep.h"
#include "tests/support/temp_folder.h"
#include "train/checkpoint.h"
#include "train/corpus/audit.h"
#include "train/labels/label_file.h"
#include "train/report.h"

namespace drop7::testing {
namespace {

const std::string kName = "input";
// In the input for a network, what follows this is compressed for it.
constexpr std::string_view kBodyMark = "<body>";

const Policy& quick_policy() {
  static const auto policy = make_policy({.policy = "fair-d1s1"});
  return *policy;
}

void play_over(std::shared_ptr<const Leaf> leaf) {
  play_game(*make_reference_policy({std::move(leaf), {kName}}, 1, 1), 0x01000000, {.move_cap = 6});
}

void board(std::string_view input) {
  if (input.size() < kCells) {
    typed_columns(input, input.size() % 2 == 0);
  } else {
    quick_policy().decide(typed_position(input));
  }
}

void layout(std::string_view input) {
  const std::string text = Layout(input).text();
  if (Layout(text).text() != text)
    throw std::logic_error("canonical text must read back as itself");
}

void typed_word(std::string_view input) {
  parse_integer(input);
  parse_byte_count(input);
  if (input.starts_with("0")) {
    input.find('/') != input.npos ? void(parse_shard(input)) : void(parse_seed_range(input));
  } else {
    policy_kind(parse_policy(input).policy);
  }
}

void weights(std::string_view input) { parse_fair_weights(clean_text(input, kName), kName); }

void round(std::string_view input) {
  const auto read =
      std::make_shared<ScriptedRound>(read_round(parse_json(clean_text(input, kName))));
  play_from(quick_policy(), {.round = read}, {.move_cap = 20});
}

void saved_game(std::string_view input) {
  const std::string written = to_json(saved_game_node(parse_saved_game(clean_text(input, kName))));
  if (to_json(saved_game_node(parse_saved_game(written))) != written)
    throw std::logic_error("a game's file must read back as itself");
}

void games(std::string_view input) { parse_artifact(clean_text(input, kName)); }

void experiment(std::string_view input) {
  const Study study = parse_study(clean_text(input, kName), kName);
  study.screen({study.models.size(), "model"});
}

void suite(std::string_view input) {
  parse_suite(clean_text(input, kName), kName,
              input.size() % 4 == 0 ? Labels::kIgnored : Labels::kNeeded);
}

void run_state(std::string_view input) { from_json<RunState>(clean_text(input, kName), kName); }

void d7p(std::string_view input) {
  Engine engine(quick_policy());
  Decision decision;
  for (const std::string& line : split(input, "\n")) {
    engine.answer(line);
    read_decision_line(line, decision);
  }
}

// Puts the digest of the bytes before `offset` there, so that damage gets past the checksum.
void seal(std::string& file, std::size_t offset) {
  if (offset > file.size() || file.size() - offset < sizeof(Digest)) return;
  Sha256 hash;
  hash.write_text(std::string_view(file).substr(0, offset));
  file.replace(offset, sizeof(Digest), text_of(hash.digest()));
}

void tables(std::string_view input) {
  constexpr std::size_t kHeaderStart = 16;
  std::string file(input);
  if (file.size() >= kHeaderStart) {
    MemorySource size(bytes_of(input.substr(kHeaderStart - 4)), kName);
    seal(file, kHeaderStart + size.read<std::uint32_t>());
  }
  seal(file, file.size() - sizeof(Digest));
  const auto aligned =
      std::make_shared<std::vector<SlotGroup>>(file.size() / sizeof(SlotGroup) + 1);
  const auto bytes = std::as_writable_bytes(std::span(*aligned)).first(file.size());
  std::ranges::copy(bytes_of(file), bytes.begin());
  TableFile read = read_mapped(bytes, aligned, kName, TableReading::kWithAccumulators);
  stored_weights(read.model.tables, 0);
  play_over(make_table_leaf(std::make_shared<Tables>(std::move(read.model.tables))));
}

std::string tables_sample() {
  Tables tables(Layout("cols,heights1,mirror"));
  tables.own.back() = tables.own.back().trainable_copy(false, 10);  // dense
  StringSink file;
  Sha256 sink(&file);
  write_mapped(sink, {tables, {{{0x01000000, 5}}, 100, 0}}, false);
  return file.contents;
}

void published_tables(std::string_view input) {
  std::unique_ptr<ByteSource> source = std::make_unique<MemorySource>(bytes_of(input), kName);
  if (!input.starts_with(kPublishedFamily)) source = decompress(std::move(source));
  read_published(*source, true);
}

std::string published_sample() {
  const Layout shape("win23");
  StringSink file;
  file.write_text(kPublishedMagic);
  file.write_string(shape.text());
  file.write(shape.entries());
  file.write<std::uint8_t>(0);
  for (int entry = 0; entry < 16; ++entry) file.write(0.5F * entry);
  return file.contents;
}

std::shared_ptr<const Leaf> leaf_of(ValueNetwork network) {
  return std::make_shared<ValueLeaf>(std::make_shared<ValueNetwork>(std::move(network)));
}
std::shared_ptr<const Leaf> leaf_of(SurvivalNetwork network) {
  return make_survival_leaf(std::make_shared<SurvivalNetwork>(std::move(network)));
}

template <class Net>
void network(std::string_view input) {
  const std::size_t mark = input.find(kBodyMark);
  StringSink file;
  Sha256 sink(&file);
  sink.write_text(input.substr(0, mark));
  if (mark != std::string_view::npos) {
    ZstdSink body(sink, 1);
    body.write_text(input.substr(mark + kBodyMark.size()));
    body.finish();
  }
  file.write_bytes(sink.digest());
  play_over(leaf_of(parse_network<Net>(bytes_of(file.contents), kName).network));
}

template <class Net>
std::string network_sample(const Net& network = Net({kWidthStep, kPairStep})) {
  std::string file = network_bytes(network, {100, {{0x01000000, 5}}, "recipe"});
  file.resize(file.size() - sizeof(Digest));
  const std::size_t body = file.find("\x28\xb5\x2f\xfd");
  const auto packed = bytes_of(file).subspan(body);
  return file.substr(0, body).append(kBodyMark) +
         decompress(std::make_unique<MemorySource>(packed, kName))->read_rest(kLargestWholeFile);
}

// The input lacks its checksum, so that damage gets past that.
void published_network(std::string_view input) {
  StringSink file;
  file.write_text(input);
  file.write(fnv1a(input));
  play_over(make_survival_leaf(parse_published_network(file.contents, kName).network));
}

std::string without_checksum(const TensorFile& file) {
  const std::string bytes = tensor_file_bytes(file);
  return bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
}

// Two channels, one block, and heads one unit wide.
std::string convolutional_sample() {
  TensorFile file{TensorFile::kConvolutional,
                  {18, 2, 1, 1, 12, 1, 7, 32, std::bit_cast<std::uint32_t>(1e-5F)}};
  const auto add = [&](const std::string& name, const std::vector<std::uint32_t>& shape,
                       bool biased) {
    file.tensors.push_back(
        {name + ".weight", shape,
         std::vector<float>(std::reduce(shape.begin(), shape.end(), 1U, std::multiplies()), 0.5F)});
    if (biased) file.tensors.push_back({name + ".bias", {shape[0]}, std::vector<float>(shape[0])});
  };
  add("stem.0", {2, 18, 3, 3}, false);
  for (const char* name : {"tower.0.a", "tower.0.b"}) add(name, {2, 2, 3, 3}, false);
  for (const char* name : {"stem.1", "tower.0.na", "tower.0.nb"}) add(name, {2}, true);
  add("pool.0", {1, 2, 1, 1}, false);
  add("pool.1", {1}, true);
  for (const auto& [head, outputs] :
       {std::pair<std::string, std::uint32_t>{"hazard", 12}, {"lifetime", 1}, {"flow", 2}}) {
    add(head + ".0", {1, kCells}, true);
    add(head + ".2", {outputs, 1}, true);
  }
  return without_checksum(file);
}

void sweep(std::string_view input) {
  parse_sweep(clean_text(input, kName), kName).experiment_text();
}

void corpus(std::string_view input) {
  MemorySource source(bytes_of(input), kName);
  CorpusAudit audit;
  read_corpus(source, [&](const SavedGame& game) { audit.add(game); });
  audit.text();
}

void labels(std::string_view input) {
  MemorySource source(bytes_of(input), kName);
  read_labels(source,
              [](std::span<const Label> some) { std::ranges::for_each(some, position_of); });
}

std::string corpus_sample() {
  return open_decompressed(DROP7_SOURCE_DIR "/tests/formats/corpus-v1.d7c")
      ->read_rest(kLargestWholeFile);
}

// A screen's plan and opening, and a manifest.
void records(std::string_view input) {
  const std::vector<std::string> files = split(input, "\f");
  if (files.size() != 3) throw UserError("a file is missing");
  plan_node(parse_plan(files[0]));
  to_node(from_json<Opening>(files[1], kName));
  from_json<Manifest>(files[2], kName);
}

// These two are read only from files.
void logs(std::string_view input) {
  static const TempFolder folder;
  const auto file = folder / "progress.jsonl";
  std::ofstream(file) << input;
  if (input.find("drop7-journal") != input.npos) {
    read_journal(file);
  } else {
    training_report(folder.path());
  }
}

std::string source_file(const char* name) {
  return read_file(std::filesystem::path(DROP7_SOURCE_DIR) / name);
}

}  // namespace

const std::vector<Parser>& parsers() {
  static const std::vector<Parser> all = {
      {"board", board, "......./......./7....14/7...1%1/146.7##/%%#3###/8888888 4 2"},
      {"layout", layout,
       "win32, "
       "Rows,shape=h.d/"
       "x.x+levels=0-2+risen+fill=hgt:2:4,phase=cols,fill=occ5,mirror,output=sigmoid"},
      {"word", typed_word, "value-d3s7 blend=0.5 weights=\"a b\""},
      {"weights", weights, "# a comment\nroughness -1_0.5\nopen_columns 2e2\n"},
      {"round", round, source_file("tests/formats/round-v1.json")},
      {"game", saved_game, source_file("tests/formats/game-seen-v1.json")},
      {"tape", saved_game, source_file("tests/formats/tape-v2.json")},
      {"games", games, artifact_json(Node::table(), 1, {{"arm", 1.0, {{.seed = 1}, {.seed = 2}}}})},
      {"experiment", experiment, source_file("experiments/demo.toml")},
      {"suite", suite,
       "board,next,rise,c0,c1,c2,c3,c4,c5,c6,seed,player\n" + to_text(opening_position().board) +
           ",3,5,1,2,3,4,5,6,7.5,0x01,\"a, b\"\n"},
      {"run-state", run_state,
       R"({"format": "drop7-run-state", "version": 3, "seconds": 1, "log_bytes": 9, "validation": "",
           "best_sha256": "ab", "settings": {"batch": 128}, "sources": {}, "notes": {}, "points": []})"},
      {"d7p", d7p,
       "d7p\nisready\nposition startpos next 3 rise 5\ngo\n" + position_line(opening_position()) +
           "info depth 2 work 9 column 3 value 1.5\nbestmove 3\nquit\n"},
      {"tables", tables, tables_sample()},
      {"published-tables", published_tables, published_sample(), false},
      {"network", network<ValueNetwork>, network_sample<ValueNetwork>()},
      {"network-inputs", network<ValueNetwork>,
       network_sample(ValueNetwork({kWidthStep, kPairStep}, input_names()))},
      {"labels", labels, source_file("tests/formats/labels-v1.d7l")},
      {"survival", network<SurvivalNetwork>, network_sample<SurvivalNetwork>()},
      {"corpus", corpus, corpus_sample()},
      {"d7net", published_network, convolutional_sample()},
      {"d7leaf", published_network,
       without_checksum(to_published(SurvivalNetwork(kSurvivalShape)))},
      {"records", records,
       join({source_file("tests/formats/screen-v2/preregistration.json"),
             source_file("tests/formats/screen-v2/opening.json"),
             source_file("tests/formats/published-v1/manifest.json")},
            "\f")},
      {"logs", logs, source_file("tests/formats/training-v1/progress.jsonl")},
      {"sweep", sweep, source_file("experiments/rate-sweep.toml")},
  };
  return all;
}

}  // namespace drop7::testing
