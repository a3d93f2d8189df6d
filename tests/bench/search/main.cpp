#include "engine/base/text.h"
#include "tests/bench/search/bench.h"

#include <algorithm>
#include <array>
#include <cstdio>

bool ndtune::bench::Options::wants(const std::string& name) const
{
    return std::ranges::any_of(split(only, ","), [&name](auto part) { return name.find(part) != std::string::npos; });
}

int main(int argc, char** argv)
{
    using namespace ndtune;
    using namespace ndtune::bench;
    using Part = std::pair<std::string, void (*)(const Options&)>;
    const std::vector<Part> parts{{"growth", growth},         {"sizes", localSizes},      {"permuted", permuted},
                                  {"verdicts", verdicts},     {"synthetic", synthetic},   {"latency", latency},
                                  {"thinking", thinking},     {"parameters", parameters}, {"live", live},
                                  {"twelve", twelveLaunches}, {"record", record}};
    Options options;
    std::vector<Part> chosen;
    for (int index = 1; index < argc; ++index) {
        const std::string word = argv[index];
        const std::string next = index + 1 < argc ? argv[index + 1] : "";
        const auto part = std::ranges::find(parts, word, &Part::first);
        if (part != parts.end()) {
            chosen.push_back(*part);
        } else if ((word == "--seeds" || word == "--first-seed") && parseInteger(next) > 0) {
            (word == "--seeds" ? options.seeds : options.firstSeed) = *parseInteger(argv[++index]);
        } else if (word == "--only" && !next.empty()) {
            options.only = argv[++index];
        } else if (word == "--detail") {
            options.detail = true;
        } else {
            std::fputs("usage: bench_search [--seeds N] [--first-seed N] [--only TEXT] [--detail]", stderr);
            for (const Part& each : parts)
                std::fprintf(stderr, " [%s]", each.first.c_str());
            std::fputs("\n", stderr);
            return 2;
        }
    }
    // The last part replaces the recordings, so it runs only when it is named.
    if (chosen.empty())
        chosen.assign(parts.begin(), parts.end() - 1);
    try {
        for (const Part& part : chosen) {
            part.second(options);
            std::fflush(stdout);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench_search: %s\n", error.what());
        return 1;
    }
}
