#include "tests/support/program.h"

#include "engine/base/error.h"
#include "engine/base/installation.h"

#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ndtune::test {

Program::Program(const std::vector<std::string>& command, const std::vector<std::string>& environment)
{
    std::vector<std::string> words{"env"};
    words.insert(words.end(), environment.begin(), environment.end());
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> arguments;
    for (auto& word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, m_streams.path("out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, m_streams.path("err").c_str(), O_WRONLY | O_CREAT, 0600);
    const int failure = posix_spawnp(&m_pid, "env", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0)
        throw Error("cannot start " + command.front() + ": " + systemMessage(failure));
}

Program::~Program()
{
    if (m_pid > 0) {
        ::kill(m_pid, SIGKILL);
        ::waitpid(m_pid, nullptr, 0);
    }
}

Finished Program::wait()
{
    int status = 0;
    ::waitpid(m_pid, &status, 0);
    m_pid = -1;
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), m_streams.read("out"),
            m_streams.read("err")};
}

Finished runProgram(const std::vector<std::string>& command, const std::vector<std::string>& environment)
{
    return Program(command, environment).wait();
}

Finished runNdtune(std::vector<std::string> arguments, const std::vector<std::string>& environment)
{
    arguments.insert(arguments.begin(), installedPath("bin/ndtune"));
    return runProgram(arguments, environment);
}

} // namespace ndtune::test
