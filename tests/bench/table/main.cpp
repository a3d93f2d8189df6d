// Loads, filters, sorts, edits and saves tables of 100,000 and a million rows, beside bare baselines.

#include "engine/base/files.h"
#include "engine/base/stopwatch.h"
#include "engine/table/edits.h"
#include "engine/table/formats.h"
#include "engine/table/growingtable.h"
#include "engine/table/history.h"
#include "engine/table/limits.h"
#include "engine/table/query.h"
#include "engine/table/tablefile.h"
#include "tests/bench/table/sampletable.h"

#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unordered_map>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace ndtune;

namespace {

/// With --cpu, for a busy machine: the time on a processor, which leaves out waits for the disk.
bool cpuTime = false;

/// The best of three. What the work returns is freed outside the timed span.
template <typename Work>
double seconds(const Work& work)
{
    double best = 1e9;
    for (int round = 0; round < 3; ++round) {
        const Stopwatch watch;
        const std::clock_t start = std::clock();
        [[maybe_unused]] const auto result = work();
        best = std::min(best, cpuTime ? static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC : watch.seconds());
    }
    return best;
}

/// The way of most applications, and of ACL: streams into a hash map, with no checks.
auto loadWithStreams(const std::string& path)
{
    std::unordered_map<std::string, Size3> rows;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        std::istringstream fields(line);
        std::string key;
        Size3 size{};
        char separator = 0;
        std::getline(fields, key, ';') >> size[0] >> separator >> size[1] >> separator >> size[2];
        rows.emplace(key, size);
    }
    return rows;
}

double peakBytes()
{
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024;
}

void measure(const std::string& path, std::size_t rows, const TableFormat& format)
{
    const double before = peakBytes();
    {
        const OpenedTable opened = openTable(path);
        selectRows(opened.table, {"gemm type:f16 x>2"});
        saveTable(path, opened.table, opened.stamp);
    }
    const double bytesPerRow = (peakBytes() - before) / static_cast<double>(rows);

    const double load = seconds([&] { return openTable(path); });
    TableHistory history(readTable(path));
    const auto table = history.table();
    const double filter = seconds([&] { return selectRows(*table, {"gemm type:f16 x>2"}); });
    const double sort = seconds([&] { return selectRows(*table, {.sortBy = Column::Key}); });
    std::uint64_t size = 100;
    const double edit = seconds([&] {
        history.apply(patchToPut(*history.table(), {{table->row(rows / 2).key, {++size, 1, 1}}}), "edit");
        return true;
    });
    const double save = seconds([&] { return saveTable(path, *history.table()); });

    const std::string bytes = readFile(path, maxTableBytes);
    const double write = seconds([&] { return replaceFile(path, bytes), true; });
    const std::string streams =
        &format == &jsonFormat() ? "-" : formatText("{:.3f}", seconds([&] { return loadWithStreams(path); }));
    std::printf("%-5s %8zu %7.3f %7.3f %7.3f %7.3f %7.3f %10.0f %12s %11.3f\n", format.name.c_str(), table->size(),
                load, filter, save, sort, edit, bytesPerRow, streams.c_str(), write);
}

/// What `tune --table` does to the table for each of many targets, beside a reading and a save for each.
void measureTargets(const std::string& path, std::size_t rows, std::size_t targets)
{
    const auto rowFor = [](std::size_t target) {
        return std::vector<Row>{{"added_" + std::to_string(target), {8, 8, 1}}};
    };
    const double growing = seconds([&] {
        GrowingTable table(path);
        for (std::size_t target = 0; target < targets; ++target) {
            table.current();
            table.put(rowFor(target));
        }
        return table.finish();
    });
    const double each = seconds([&] { return readTable(path), putRows(path, rowFor(0)); });
    std::printf("%8zu %8zu %7.3f %22.3f\n", rows, targets, growing, each * static_cast<double>(targets));
}

/// In a process of its own, so that the peak of memory is this work's.
template <typename Work>
bool inChild(const Work& work)
{
    std::fflush(stdout);
    if (::fork() == 0) {
        work();
        std::fflush(stdout);
        ::_exit(0);
    }
    int status = 0;
    return ::wait(&status) > 0 && status == 0;
}

} // namespace

int main(int argc, char** argv)
{
    cpuTime = argc == 2 && argv[1] == std::string_view("--cpu");
    const std::string path = std::filesystem::temp_directory_path() / formatText("ndtune-bench-{}", ::getpid());
    std::puts("          rows  load s filter s save s  sort s  edit s  peak B/row stream load s bare write s");
    bool done = true;
    for (const TableFormat* format : {&formatNamed("acl"), &jsonFormat()}) {
        for (const std::size_t rows : {100'000, 1'000'000}) {
            done = done && inChild([&] { saveTable(path, sampleTable(rows, *format)); }) &&
                   inChild([&] { measure(path, rows, *format); });
        }
    }
    std::puts("\n    rows  targets total s  one by one s, scaled up");
    for (const std::size_t rows : {10'000, 100'000}) {
        saveTable(path, sampleTable(rows, jsonFormat()));
        for (const std::size_t targets : {10, 100})
            measureTargets(path, rows, targets);
    }
    std::filesystem::remove(path);
    return done ? 0 : 1;
}
