#include "budget_file/record_reader.hpp"

#include <algorithm>

#include "budget_file/accepted_hazard_text.hpp"
#include "query/vocabulary.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

class RecordReader {
 public:
  explicit RecordReader(Scanner& scanner) : scanner_(scanner) {}

  Record read() {
    read_options();
    while (!scanner_.at_end() && !scanner_.sees("end")) {
      const std::size_t start = scanner_.position();
      if (scanner_.sees_text()) {
        read_function_or_repeat(start);
      } else if (!read_item(start)) {
        read_heading(start);
      }
      if (!scanner_.accept(",")) scanner_.accept(";");
    }
    return std::move(record_);
  }

 private:
  void read_options() {
    RecordOptions& options = record_.options;
    for (; !scanner_.at_line_end(); scanner_.accept(",")) {
      if (scanner_.accept("per")) {
        options.per = scanner_.expect_text("the name of a step");
      } else if (scanner_.accept("ceilings")) {
        options.ceilings = true;
      } else if (scanner_.accept("mpi_calls")) {
        options.mpi_calls = true;
      } else if (scanner_.accept("slack")) {
        options.slack_percent = count();
        scanner_.expect("%", "after the slack");
      } else {
        scanner_.fail_expecting("per, ceilings, mpi_calls or slack");
      }
    }
  }

  void read_heading(std::size_t start) {
    const std::string word = scanner_.word();
    if (word == "test") {
      const std::string name = scanner_.expect_text("the name of a test");
      if (record_.tests.count(name) != 0) scanner_.fail(start, "the test " + quote(name) + " is recorded twice");
      start_test(name, start);
    } else if (word == "on") {
      read_configuration(start);
    } else if (word == "accept") {
      read_hazard(start);
    } else if (word == "only") {
      test(start).sections.push_back({read_conditions(scanner_)});
      start_region();
    } else if (word == "in" || (word == "outside" && scanner_.accept("regions"))) {
      start_region();
      for (bool more = word == "in"; more; more = scanner_.accept("/"))
        path_.push_back(scanner_.expect_text("a region"));
      scanner_.expect(":", "after a region");
    } else if (selectors.find(word) != nullptr || word == "mpi" || word == "ignore" || scanner_.sees("[")) {
      scanner_.fail(start, "all below the line \"record\" is written by --update; move your rules above that line");
    } else {
      scanner_.skip_to(start);
      scanner_.fail_expecting("a part of the record, such as an event and its count");
    }
  }

  void start_test(const std::string& name, std::size_t position) {
    test_ = &record_.tests[name];
    test_->origin = scanner_.place_of(position);
    test_->sections.emplace_back();
    start_region();
  }

  void start_region() {
    path_.clear();
    function_.clear();
    last_item_.reset();
  }

  TestRecord& test(std::size_t position) {
    if (test_ == nullptr || test_->configurations.empty()) {
      scanner_.fail(position, "a record starts with its configuration, as in: on [backend=Serial kokkos=4.5 ranks=1]");
    }
    return *test_;
  }

  void read_configuration(std::size_t start) {
    if (test_ == nullptr) start_test("", start);
    const std::optional<Configuration> named = configuration_named(read_conditions(scanner_));
    if (!named || test_->find(*named) != nullptr) {
      scanner_.fail(start,
                    "each configuration stands once, with one backend, one Kokkos release and one number of ranks");
    }
    RecordedConfiguration recorded{*named};
    if (scanner_.accept("with mpi_calls")) recorded.observed |= on_observed_mpi;
    if (scanner_.accept("with hazards")) recorded.observed |= on_tracked_memory;
    test_->configurations.push_back(std::move(recorded));
  }

  void read_hazard(std::size_t start) {
    Amount& amount = test(start).sections.back().rows[read_accepted_hazard(scanner_)].amount;
    scanner_.expect(";", "before the hazard's count");
    amount.total = count_before("time");
    scanner_.expect("at", "before the hazard's places");
    amount.places = count_before("place");
    start_region();
  }

  void read_function_or_repeat(std::size_t start) {
    std::string text = scanner_.text();
    if (!last_item_ || scanner_.sees(":")) {
      scanner_.expect(":", "after a function");
      function_ = std::move(text);
      last_item_.reset();
      return;
    }
    RowKey key{path_, *last_item_, std::move(text)};
    read_source(key);
    read_amount(key, start);
  }

  bool read_item(std::size_t start) {
    RowKey key{path_, Item::mpi_call};
    if (scanner_.sees("MPI_")) {
      key.label = scanner_.word();
    } else if (!read_name(key)) {
      return false;
    }
    last_item_ = key.item != Item::mpi_call && key.traits().labels > 0 ? std::optional(key.item) : std::nullopt;
    read_amount(key, start);
    return true;
  }

  void read_amount(RowKey key, std::size_t start) {
    std::map<RowKey, RecordedRow>& rows = test(start).sections.back().rows;
    if (!scanner_.sees("of")) read_count(rows[key]);
    if (scanner_.accept("of")) {
      key.is_size = true;
      rows[key].amount.total = scanner_.number(true);
    }
  }

  bool read_name(RowKey& key) {
    const ItemTraits* longest = nullptr;
    for (const ItemTraits& item : items) {
      if (item.key != Item::hazard && scanner_.sees(item.name) &&
          (longest == nullptr || item.name.size() > longest->name.size()))
        longest = &item;
    }
    // A selector such as "kernels()" starts like an item.
    if (longest == nullptr || scanner_.sees(std::string(longest->name) + "s(")) return false;
    scanner_.accept(longest->name);
    key.item = longest->key;
    const bool is_fence = key.item == Item::global_fence || key.item == Item::instance_fence;
    if (longest->labels > 0 && (!is_fence || scanner_.sees_text())) key.label = scanner_.expect_text("a label");
    read_source(key);
    return true;
  }

  void read_source(RowKey& key) {
    if (key.traits().labels < 2) return;
    scanner_.expect("<-", "between the two Views");
    key.source_label = scanner_.expect_text("a label");
  }

  void read_count(RecordedRow& row) {
    row.calls.push_back({function_, ++calls_, count()});
    row.amount.total += row.calls.back().count;
    for (bool more = scanner_.accept("("); more; more = !scanner_.accept(")")) {
      const std::size_t position = scanner_.position();
      const std::int64_t steps = count();
      if (!scanner_.accept("steps")) scanner_.accept("step");
      scanner_.expect("of", "between some steps and their count");
      const std::int64_t in_one_step = count();
      if (in_one_step == 0 || steps > largest / in_one_step)
        scanner_.fail(position, "these steps cannot have been counted");
      row.amount.steps_by_count[in_one_step] = steps;
      scanner_.accept(",");
    }
  }

  std::int64_t count() {
    const std::size_t start = scanner_.position();
    const std::int64_t number = to_integer(scanner_.word()).value_or(-1);
    if (number < 0 || number > largest || sum_ > 1024 * largest) scanner_.fail(start, "expected a count");
    sum_ += number;
    return number;
  }

  std::int64_t count_before(const std::string& noun) {
    const std::int64_t number = count();
    if (!scanner_.accept(noun + "s")) scanner_.expect(noun, "after this count");
    return number;
  }

  // Far above any real count, and low enough that sums of them do not overflow.
  static constexpr std::int64_t largest = std::int64_t{1} << 48U;

  Scanner& scanner_;
  Record record_;
  TestRecord* test_ = nullptr;
  std::vector<std::string> path_;
  std::string function_;
  std::optional<Item> last_item_;  ///< What a label with no item before it repeats.
  std::int64_t calls_ = 0;
  std::int64_t sum_ = 0;
};

}  // namespace

Record read_record(Scanner& scanner) {
  const std::size_t start = scanner.last_end();
  Record record = RecordReader(scanner).read();
  if (record.tests.empty()) {
    scanner.fail(start,
                 "this record is empty, so the file was cut off; restore it, or delete this line and record anew");
  }
  for (const auto& [name, test] : record.tests) {
    if (test.configurations.empty()) scanner.fail(start, "the record of " + quote(name) + " names no configuration");
  }
  return record;
}

}  // namespace kbudget::detail
