#include "engine/analyser/factsreader.h"
#include "engine/analyser/rewritetree.h"
#include "engine/analyser/tracer.h"
#include "engine/analysis/traceencoding.h"
#include "engine/base/files.h"
#include "engine/base/installation.h"
#include "engine/base/text.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <new>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace {

using namespace ndtune;

template <auto Handler>
std::string serve(std::string request)
{
    return answerWith(Handler, std::move(request));
}

/// Each handler takes a request and returns its answer. It refuses by throwing Error, or InputError with a line.
const std::map<std::string_view, std::string (*)(std::string)> handlers{
    {"facts", serve<readKernelFacts>},
    {"kernels", serve<readKernelList>},
    {"trace", serve<runTrace>},
    {"tree", serve<readKernelTree>},
};

void limitProcess(std::uint64_t maxBytes)
{
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const auto& [resource, most] : {std::pair(RLIMIT_DATA, maxBytes), std::pair(RLIMIT_FSIZE, maxBytes),
                                         std::pair(RLIMIT_CORE, std::uint64_t{0})}) {
        [[maybe_unused]] const rlimit limit{most, most};
#ifndef __SANITIZE_ADDRESS__ // which has mapped terabytes by now
        ::setrlimit(resource, &limit);
#endif
    }
    std::set_new_handler([] {
        std::fputs("\nit reached its limit of memory\n", stderr);
        std::_Exit(1);
    });
}

AnalyserReply replyTo(std::string_view kind)
{
    try {
        return {.content = handlers.at(kind)(readFile("/dev/stdin", UINT64_MAX))};
    } catch (const InputError& error) {
        return {true, {error.file(), error.line()}, error.cause()};
    } catch (const Error& error) {
        return {true, {}, error.what()};
    }
}

} // namespace

int main(int argc, char** argv)
{
    const std::string_view first = argc > 1 ? argv[1] : "";
    if (first == "--version") {
        std::printf("ndtune-analyser %s\n", version().c_str());
        return 0;
    }
    const auto maxBytes = argc == 4 ? parseInteger(argv[3]) : std::nullopt;
    if (!maxBytes) {
        const bool asked = first == "--help" || first == "-h";
        std::fputs(
            "ndtune-analyser reads and simulates kernels for ndtune and ndtune-gui, which start it themselves.\n",
            asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    if (argv[2] != version() || !handlers.contains(first)) {
        std::fprintf(stderr, "it is version %s, and does not match the program that started it\n", version().c_str());
        return 2;
    }
    limitProcess(static_cast<std::uint64_t>(*maxBytes));
    // Requests hold all of their text, so an include that is left in it must not be found in the user's folder.
    if (::chdir("/") != 0)
        return 1;
    // What libraries and kernels print must not end up in the reply.
    const Descriptor output(::dup(STDOUT_FILENO));
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    // LLVM's destructors would only cost time.
    std::_Exit(writeAll(output.get(), encodeAnalysis(replyTo(first))) ? 0 : 1);
}
