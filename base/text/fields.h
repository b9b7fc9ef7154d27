// The table of a struct's fields. Each setting is declared once, and the command line, a settings
// file, Python's keywords, a run's record, the check at a resume and the help all read the table:
//
//   struct SampleJob : JobBase {
//     int games = 10;
//     void declare(Fields& fields) {
//       fields.option("--games", games, "Games to play", 1, 1'000'000).at_resume(AtResume::kFree);
//     }
//   };
//
// A field's key is its name without the dashes. A name that has none, like "FILE", is positional on
// a command line. Every failure is a UserError that names the field.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "base/files/path.h"
#include "base/text/document.h"
#include "drop7/seeds.h"

namespace drop7 {

enum class FieldType : std::uint8_t { kFlag, kInteger, kReal, kText, kPath, kSeed };

// What may happen to a setting when a stopped run goes on.
enum class AtResume : std::uint8_t {
  kFixed,       // It decides the results, so a change is refused.
  kFree,        // It is recorded, and may change. A job compares a file's contents, not its path.
  kUnrecorded,  // It belongs to one start, as the threads do.
};

struct Field {
  std::string name;     // like --overwrite
  std::string aliases;  // like ",--force"
  FieldType type;
  std::string help;
  // Takes one value as it is typed. A list's is called for each of its items.
  std::function<void(const std::string&)> take;
  // The value now. It is null if there is none.
  std::function<Node()> value;

  Node usual{};  // the default
  Node least{};
  Node most{};
  std::vector<std::string> choices{};  // for a path: the words that name no file
  std::string value_name{};
  std::string default_text{};
  AtResume at_resume = AtResume::kFixed;
  bool is_required = false;
  bool is_list = false;
  bool takes_several = false;  // after one flag
  bool is_keyed = false;       // a list of NAME=VALUE, which is inherited name by name
  std::vector<const Field*> needs{};
  std::vector<const Field*> excludes{};

  bool is_given = false;      // by this user, for this start
  bool is_inherited = false;  // from the record of a run
  std::set<std::string>* given_in_job = nullptr;

  std::string key() const;
  // A list gains the items. An optional number takes the word `none`.
  void set(const Node& typed);
};

// Refines a field that has been declared.
class Option {
 public:
  explicit Option(Field& field) : field_(&field) {}

  Option required() const { return with(&Field::is_required, true); }
  Option repeatable() const { return with(&Field::is_list, true); }
  Option takes_several() const { return with(&Field::takes_several, true); }
  Option keyed() const { return repeatable().with(&Field::is_keyed, true); }
  Option at_resume(AtResume rule) const { return with(&Field::at_resume, rule); }
  Option or_word(const std::string& word) const { return with(&Field::choices, {word}); }
  // What the help calls the value, like DIR, and what it says of the default.
  Option value_name(const std::string& name) const { return with(&Field::value_name, name); }
  Option default_text(const std::string& text) const { return with(&Field::default_text, text); }
  Option excludes(Option other) const;
  Option needs(Option other) const;

  bool given() const { return field_->is_given; }

 private:
  friend class Fields;

  template <class Value>
  Option with(Value Field::*member, const std::type_identity_t<Value>& value) const {
    field_->*member = value;
    return *this;
  }

  Field* field_;
};

// A target must outlive the table. The value that it holds when it is declared is the default.
class Fields {
 public:
  Fields() = default;
  Fields(Fields&&) = default;
  // The table of a job: a struct with `declare(Fields&)` and a set of keys, `given`. A field counts
  // as given if that set names it, or if it differs from its default.
  template <class Job>
  requires requires(Job job) { job.given; }
  explicit Fields(Job& job) { include(job); }

  template <class Job>
  void include(Job& job) {
    make_blank_ = [] {
      const auto own = std::make_shared<Job>();
      Fields blank;
      own->declare(blank);
      blank.owned_ = own;
      return blank;
    };
    const std::size_t first = rows_.size();
    job.declare(*this);
    adopt(first, job.given);
  }

  Option flag(const std::string& name, bool& target, const std::string& help);
  Option option(const std::string& name, std::string& target, const std::string& help);
  Option option(const std::string& name, fs::path& target, const std::string& help);
  Option option(const std::string& name, std::vector<std::string>& target, const std::string& help);
  Option option(const std::string& name, std::vector<fs::path>& target, const std::string& help);
  Option option(const std::string& name, std::optional<SeedRange>& target, const std::string& help);
  // A number from `least` to `most`, or an optional or a vector of them.
  template <class Target>
  Option option(const std::string& name, Target& target, const std::string& help, const Node& least,
                const Node& most);
  // A std::uint32_t, or an optional one.
  template <class Target>
  Option seed(const std::string& name, Target& target, const std::string& help);
  // One of `choices`, typed in any letter case.
  Option choice(const std::string& name, std::string& target, const std::string& help,
                const std::vector<std::string>& choices);
  // Anything else. `take` may throw UserError. A job's field needs `value`, in a form that `take`
  // reads back.
  Option custom(const std::string& name, const std::string& help,
                std::function<void(const std::string&)> take, std::function<Node()> value = {},
                FieldType type = FieldType::kText);

  // The rule of the fields that are declared after this. At first it is kFixed.
  void from_here(AtResume rule) { at_resume_ = rule; }

  const std::deque<Field>& rows() const { return rows_; }
  // Keys match in any letter case, and with _ for -.
  bool has(std::string_view key) const { return index_of(key) < rows_.size(); }
  const Field& at(std::string_view key) const { return rows_.at(index_of(key)); }
  // Given, and as something other than none, false or 0.
  bool is_on(std::string_view key) const;
  bool is_given(std::string_view key) const { return at(key).is_given; }
  bool is_set(std::string_view key) const { return at(key).is_given || at(key).is_inherited; }

  // Gives each field that a member of `table` names. A null member gives nothing.
  void read(const Node& table);

  // The rest is for a job's table.

  // Refuses a value beyond its limits, a missing field, and one that is given without what it needs
  // or with what it excludes. A job's library call begins with this, after it has inherited.
  void check() const;
  // Sets, from `table`, only the fields that are not yet set. Its paths start at `folder`.
  enum class Source : std::uint8_t { kUsersFile, kRecord };
  void inherit(const Node& table, Source source, const fs::path& folder = {});
  // Every field but the unrecorded ones, with absolute paths.
  Node record() const;
  // Refuses a change since `record` to a fixed field. `holder` is the folder or file that holds the
  // run. A field that the record lacks is not compared.
  void require_same(const std::string& holder, const Node& record) const;

 protected:
  // The checks of what is required, needed and excluded, for a job's fields or for the others.
  void check_company(bool of_job) const;

  std::deque<Field> rows_;

 private:
  std::size_t index_of(std::string_view key) const;
  void adopt(std::size_t first, std::set<std::string>& given);
  // A job with its defaults, and then the values of `table`.
  Fields blank_with(const Node& table) const;

  AtResume at_resume_ = AtResume::kFixed;
  std::function<Fields()> make_blank_;
  std::shared_ptr<void> owned_;
};

// A value as it would be typed, like 0.5 or true.
std::string typed_text(const Node& value);
// Null, or false.
bool is_nothing(const Node& value);
Node text_or_null(const std::string& text);

}  // namespace drop7
