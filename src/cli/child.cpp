#include "cli/child.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "cli/exit_code.hpp"
#include "util/at_exit.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

pid_t spawn(std::vector<std::string> command, const sigset_t& mask) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], nullptr, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw Untrustworthy("cannot start " + quote(command[0]) + ": " + std::strerror(error));
  return child;
}

std::string describe_signal(int number) { return "signal " + std::to_string(number) + " (" + strsignal(number) + ")"; }

}  // namespace

void run_child(const std::vector<std::string>& command, const Variables& variables) {
  for (const auto& [name, value] : variables) {
    if (value) {
      setenv(name.c_str(), value->c_str(), 1);
    } else {
      unsetenv(name.c_str());
    }
  }
  std::fflush(nullptr);
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the child's status would be lost.
  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (const int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2}) sigaddset(&awaited, number);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  const AtExit unblock([&] { sigprocmask(SIG_SETMASK, &before, nullptr); });

  const pid_t child = spawn(command, before);
  int status = 0;
  int interruption = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    const int number = sigwaitinfo(&awaited, &info);
    if (number < 0 || number == SIGCHLD) continue;
    if (number == SIGINT || number == SIGTERM) interruption = number;
    if (info.si_code != SI_KERNEL) kill(child, number);  // The terminal's signals reach the child by themselves.
  }
  const std::string program = quote(command[0]);
  if (WIFSIGNALED(status)) throw Untrustworthy(program + " was killed by " + describe_signal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) {
    throw Untrustworthy(program + " failed with exit code " + std::to_string(WEXITSTATUS(status)));
  }
  if (interruption != 0) throw Untrustworthy(program + " was interrupted by " + describe_signal(interruption));
}

}  // namespace kbudget::detail
