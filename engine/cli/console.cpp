#include "engine/cli/console.h"

#include "engine/base/alignment.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace ndtune {

namespace {

void writeLine(std::FILE* stream, const std::string& text)
{
    std::fputs((printable(text) + "\n").c_str(), stream);
}

} // namespace

void printLine(const std::string& text)
{
    writeLine(stdout, text);
}

void printJson(const Json& json)
{
    std::puts(dumpJson(json).c_str());
}

void printColumns(const std::vector<std::vector<std::string>>& rows)
{
    for (const std::string& line : alignColumns(rows))
        printLine(line);
}

void printNote(const std::string& text)
{
    std::fflush(stdout);
    writeLine(stderr, text);
}

void printWarning(const std::string& text)
{
    printNote("warning: " + text);
}

void printError(const std::string& text)
{
    printNote("ndtune: " + text);
}

void finishOutput()
{
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        throw Error("cannot write the output: " + systemMessage(errno));
}

} // namespace ndtune
