#include "stacks/addr2line.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <sstream>

#include "util/text.hpp"

namespace kbudget::detail {

Addr2line::Addr2line(const std::string& path) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::array<std::string, 3> words = {"addr2line", "-afie", path};
  const std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  const std::array<char*, 1> no_variables = {nullptr};
  if (posix_spawnp(&child_, arguments[0], &actions, nullptr, arguments.data(), no_variables.data()) != 0) child_ = 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket_ = fdopen(ends[0], "r");
}

Addr2line::~Addr2line() {
  if (socket_ != nullptr) std::fclose(socket_);
  if (child_ != 0) waitpid(child_, nullptr, 0);
}

// "" at the end.
std::string Addr2line::read_line() {
  std::string line;
  for (int character = 0; (character = std::fgetc(socket_)) != EOF && character != '\n';)
    line += static_cast<char>(character);
  return line;
}

const std::vector<Frame>& Addr2line::frames_at(std::uint64_t address) {
  const auto [entry, is_new] = known_.try_emplace(address);
  // An answer is the address and two lines for each frame, so the answer for a second one marks the end of the one
  // before it.
  std::ostringstream question;
  question << std::hex << address << "\nffffffffffff\n";
  if (!is_new || socket_ == nullptr ||
      send(fileno(socket_), question.str().data(), question.str().size(), MSG_NOSIGNAL) < 0) {
    return entry->second;
  }
  read_line();
  for (std::string function = read_line(); !function.empty() && !starts_with(function, "0x"); function = read_line()) {
    std::string place = read_line();
    place = place.substr(0, place.rfind(" (discriminator"));
    const std::size_t colon = place.rfind(':');
    const auto line = static_cast<int>(to_integer(place.substr(colon + 1)).value_or(0));
    if (line > 0) entry->second.push_back({function, place.substr(0, colon), line, ""});
  }
  read_line();
  read_line();
  return entry->second;
}

}  // namespace kbudget::detail
