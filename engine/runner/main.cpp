#include "engine/base/installation.h"
#include "engine/base/standardstreams.h"
#include "engine/runner/server.h"

#include <cstdio>

#include <unistd.h>

int main(int argc, char** argv)
{
    using namespace ndtune;
    const std::string option = argc > 1 ? argv[1] : "";
    if (option == "--version") {
        std::printf("ndtune-runner %s\n", version().c_str());
        return 0;
    }
    if (argc > 1 || ::isatty(STDIN_FILENO) != 0) {
        std::puts(
            "ndtune-runner launches kernels for ndtune, which starts it and talks to it over its standard streams.\n"
            "For a device on another machine: ndtune tune TARGET --runner 'ssh HOST ndtune-runner'");
        return option == "--help" || option == "-h" ? 0 : 2;
    }

    reserveStandardDescriptors();
    Channel channel;
    Watchdog watchdog(channel);
    Server server(channel, watchdog);
    try {
        server.serve();
    } catch (const Error& error) {
        std::fprintf(stderr, "ndtune-runner: the tuner sent %s\n", error.what());
        ::_exit(1);
    }
    // Drivers can hang in their teardown, and the system frees everything anyway.
    ::_exit(0);
}
