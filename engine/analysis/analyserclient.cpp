#include "engine/analysis/analyserclient.h"

#include "engine/analysis/answercache.h"
#include "engine/analysis/encoding.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/installation.h"
#include "engine/base/spawn.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <thread>
#include <vector>

#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ndtune {

namespace {

using Cause = AnalyserError::Cause;

/// Files in memory stand for the child's streams, so that neither side ever waits for the other to read.
Descriptor memoryFile(std::string_view content = {})
{
    Descriptor file(::memfd_create("ndtune-analyser", MFD_CLOEXEC));
    if (!file || !writeAll(file.get(), content) || ::lseek(file.get(), 0, SEEK_SET) != 0)
        throw AnalyserError(Cause::Crashed, "cannot write to ndtune-analyser: " + systemMessage(errno));
    return file;
}

std::string contentOf(const Descriptor& file)
{
    return readFile(formatText("/proc/self/fd/{}", file.get()), UINT64_MAX);
}

/// The status that waitpid gives.
int awaitAnalyser(pid_t child, const AnalyserOptions& options)
{
    int status = 0;
    for (const Stopwatch watch; ::waitpid(child, &status, WNOHANG) == 0;) {
        if (options.stop.stop_requested() || watch.seconds() > options.maxSeconds) {
            ::kill(-child, SIGKILL);
            ::waitpid(child, nullptr, 0);
            if (options.stop.stop_requested())
                throw Stopped();
            throw AnalyserError(Cause::TimedOut,
                                formatText("ndtune-analyser did not answer within {:g} s", options.maxSeconds));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return status;
}

std::string runAnalyser(std::string_view kind, std::string_view request, const AnalyserOptions& options)
{
    const std::array streams{memoryFile(request), memoryFile(), memoryFile()};
    const pid_t child = spawn({analyserPath(), std::string(kind), version(), std::to_string(options.maxBytes)},
                              {.streams = {streams[0].get(), streams[1].get(), streams[2].get()},
                               .isolation = SpawnOptions::Isolation::OwnSession});
    if (child < 0) {
        const std::string cause = systemMessage(errno);
        throw AnalyserError(Cause::Absent, formatText("cannot start {}: {}", analyserPath(), cause));
    }
    const int status = awaitAnalyser(child, options);
    if (status == 0)
        return contentOf(streams[STDOUT_FILENO]);
    constexpr std::size_t longestQuote = 300;
    const std::string errors = contentOf(streams[STDERR_FILENO]);
    const std::string_view said = trimmed(errors);
    const std::string_view lastLine = said.substr(said.rfind('\n') + 1, longestQuote);
    const std::string ending = WIFSIGNALED(status) ? formatText("crashed (signal {})", WTERMSIG(status))
                                                   : formatText("failed (status {})", WEXITSTATUS(status));
    throw AnalyserError(Cause::Crashed, "ndtune-analyser " + ending + (said.empty() ? "" : ": " + printable(lastLine)));
}

/// Empty where there is no analyser.
std::string analyserBuild()
{
    struct stat status{};
    if (::stat(analyserPath().c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return "";
    return formatText("{} {} {}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

} // namespace

AnalyserError::AnalyserError(Cause cause, const std::string& reason, const Place& place)
    : Error(place.file.empty() ? reason : InputError(place.file, place.line, reason).what()), m_cause(cause),
      m_reason(reason), m_place(place)
{
}

std::string analyserPath()
{
    const char* named = std::getenv("NDTUNE_ANALYSER");
    return named != nullptr && *named != '\0' ? std::filesystem::absolute(named).string()
                                              : installedPath("bin/ndtune-analyser");
}

bool hasAnalyser()
{
    return !analyserBuild().empty();
}

std::string askAnalyser(std::string_view kind, std::string_view request, const AnalyserOptions& options)
{
    const std::string key = contentHash(formatText("{} {} {}", version(), kind, contentHash(request)));
    const std::string maker = analyserBuild();
    const std::optional<std::string> cached = findCachedReply(key, maker);
    if (!cached && maker.empty())
        throw AnalyserError(Cause::Absent, "ndtune-analyser is not installed");
    const std::string bytes = cached ? *cached : runAnalyser(kind, request, options);
    auto reply = decodeAnalysis<AnalyserReply>(bytes);
    if (!cached)
        cacheReply(key, maker, bytes);
    if (reply.refused)
        throw AnalyserError(Cause::Refused, reply.content, reply.place);
    return std::move(reply.content);
}

} // namespace ndtune
