#include "engine/cli/console.h"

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
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column)
            line += row[column] + std::string(widths[column] - row[column].size() + 2, ' ');
        printLine(line.substr(0, line.find_last_not_of(' ') + 1));
    }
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
