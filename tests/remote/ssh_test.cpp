#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "tests/remote/processes.h"
#include "tests/support/paths.h"
#include "tests/support/program.h"
#include "tests/support/tuning.h"
#include "tests/support/waiting.h"

#include <csignal>
#include <filesystem>
#include <thread>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace ndtune::test {

namespace {

const std::string sshdPath = "/usr/sbin/sshd";

int freeLoopbackPort()
{
    const Descriptor probe(::socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof(address);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    return ::bind(probe.get(), generic, length) == 0 && ::getsockname(probe.get(), generic, &length) == 0
               ? ntohs(address.sin_port)
               : 0;
}

/// A real sshd of the test's own, on loopback, that takes one throwaway key.
class OverSsh : public Tuning {
protected:
    void SetUp() override
    {
        if (!std::filesystem::exists(sshdPath))
            GTEST_SKIP() << "needs openssh-server";
        // Run by root, sshd wants this folder, which is otherwise made when its service starts.
        if (::geteuid() == 0)
            std::filesystem::create_directories("/run/sshd");
        const std::string key = scratch.path("key");
        ASSERT_EQ(runProgram({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key}).status, 0);
        const std::string port = std::to_string(freeLoopbackPort());
        const std::string config = formatText(
            "ListenAddress 127.0.0.1:{0}\nHostKey {1}\nAuthorizedKeysFile {1}.pub\nPidFile none\nStrictModes no\n"
            "PasswordAuthentication no\nKbdInteractiveAuthentication no\nUsePAM {2}\n",
            port, key, ::geteuid() == 0 ? "yes" : "no");
        m_daemon.emplace(std::vector<std::string>{sshdPath, "-D", "-e", "-f", scratch.write("sshd_config", config)});
        scratch.write("known", "[127.0.0.1]:" + port + " " + scratch.read("key.pub"));
        ssh = {"ssh",
               "-F",
               "none",
               "-i",
               key,
               "-p",
               port,
               "-o",
               "BatchMode=yes",
               "-o",
               "UserKnownHostsFile=" + scratch.path("known"),
               "127.0.0.1"};
        auto probe = ssh;
        probe.emplace_back("true");
        int tries = 0;
        Finished last;
        eventually([&] {
            return (last = runProgram(probe)).status == 0 ||
                   (last.err.find("refused") == std::string::npos && ++tries == 3);
        });
        ASSERT_EQ(last.status, 0) << last.err;

        auto remote = notedRunner(scratch);
        remote.insert(remote.begin(), {"env", "POCL_WORK_GROUP_SPECIALIZATION=0",
                                       std::string("POCL_CACHE_DIR=") + std::getenv("POCL_CACHE_DIR")});
        ssh.push_back(joinShellWords(remote));
        ssh.insert(ssh.begin(), {"sh", "-c", "echo $$ > \"$0\"; exec \"$@\"", scratch.path("client")});
    }

    void dropLink() const { ::kill(std::stoi(scratch.read("client")), SIGKILL); }

    void expectNoRunnerLeft() const
    {
        EXPECT_FALSE(runnerPids(scratch).empty());
        for (const int pid : runnerPids(scratch))
            EXPECT_TRUE(eventually([&] { return !isRunning(pid); }));
    }

    std::vector<std::string> ssh;

private:
    std::optional<Program> m_daemon;
};

} // namespace

TEST_F(OverSsh, ACrashIsTheCandidatesAndADroppedLinkIsNot)
{
    transcript.onMeasured = [&] {
        if (transcript.made.size() == 1)
            dropLink();
    };
    const auto run =
        Session({ssh}, transcript).tune({sourcePath("tests/opencl/hazards/crash.toml")}, normal, nullptr).at(0);
    EXPECT_EQ(run.trials().size(), 7U);
    for (const Trial& trial : run.trials())
        EXPECT_EQ(trial.status, trial.configuration.lws[0] == 8 ? Status::Crashed : Status::Ok) << trial.detail;
    EXPECT_GE(runnerPids(scratch).size(), 2U);
    expectNoRunnerLeft();
}

TEST_F(OverSsh, ARunnerInAHungKernelEndsWithItsLink)
{
    Session remote({ssh}, transcript);
    const auto info = remote.preview({sourcePath("tests/opencl/hazards/hang.toml")}, {}, nullptr).at(0).info;
    // This leaves the size's trace in the analyser's cache, so that the launch below starts at once.
    ASSERT_EQ(session.measure(info, {{.lws = {8, 1, 1}}}, 1, 0.2).at(0).outcome.status, Status::Timeout);
    const std::jthread hung(
        [&](const std::stop_token& stop) { remote.measure(info, {{.lws = {8, 1, 1}}}, 1, 100'000, stop); });
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    dropLink();
    EXPECT_TRUE(eventually([&] { return !isRunning(runnerPids(scratch).front()); }));
}

} // namespace ndtune::test
