#include "reports/inner_job.hpp"

#include <filesystem>
#include <limits>

#include "reports/json_values.hpp"
#include "reports/report_folder.hpp"
#include "util/files.hpp"

namespace kbudget::detail {

void copy_to_outer_job(const std::string& folder, const std::string& job, const std::string& outer_folder,
                       const std::string& outer_job) {
  namespace fs = std::filesystem;
  const std::string name = one_line(json_of(job));
  for (const char* part : {"", cases_folder}) {
    if (!fs::is_directory(fs::path(folder) / part)) continue;
    Jobs jobs = find_jobs(fs::path(folder) / part);
    for (const FoundReport& report : jobs[job]) {
      std::string text = read_file(report.path, std::numeric_limits<std::size_t>::max());
      text.replace(text.find(name), name.size(), one_line(json_of(outer_job)));
      const fs::path to = fs::path(outer_folder) / part;
      make_folder(to);
      write_file(to / (fs::path(report.path).stem().string() + inner_report_mark + ".json"), text);
    }
  }
}

}  // namespace kbudget::detail
