#include "reports/report_folder.hpp"

#include <filesystem>
#include <fstream>

#include "check/untrustworthy.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_report_bytes = std::size_t{1} << 30U;

template <class Read>
auto reading(const std::string& path, const Read& read) {
  try {
    return read();
  } catch (const NewerFormat& error) {
    throw Error(printable(path) + ": " + error.what());
  } catch (const Error& error) {
    throw Untrustworthy(printable(path) + " is no whole report: " + error.what());
  }
}

// Other files may share the folder, so only those named as the tool names them must be reports.
bool must_be_report(const fs::path& file) { return starts_with(file.filename().string(), "rank"); }

}  // namespace

Jobs find_jobs(const std::string& path) {
  Jobs jobs;
  const auto add = [&](const std::string& file) {
    std::ifstream in(file, std::ios::binary);
    const ReportHeader header =
        reading(file, [&] { return in ? read_report_header(in) : throw Error("it cannot be opened"); });
    jobs[header.job].push_back({file, header});
  };
  std::error_code error;
  if (fs::is_regular_file(path, error)) {
    add(path);
    return jobs;
  }
  const fs::directory_iterator entries(path, error);
  if (error) throw Untrustworthy("there are no reports in " + printable(path) + ": " + error.message());
  for (const fs::directory_entry& entry : entries) {
    try {
      if (entry.path().extension() == ".json" && entry.is_regular_file(error)) add(entry.path().string());
    } catch (const Untrustworthy&) {
      if (must_be_report(entry.path())) throw;
    }
  }
  return jobs;
}

Table read_table(const std::string& path) {
  return reading(path, [&] { return read_report(read_file(path, max_report_bytes)); });
}

std::uint64_t fingerprint_of_counts(const std::string& path) {
  const std::string text = reading(path, [&] { return read_file(path, max_report_bytes); });
  return std::hash<std::string_view>()(text_of_counts(text));
}

}  // namespace kbudget::detail
