#include "engine/table/growingtable.h"
#include "engine/table/pendingrows.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"
#include "tests/table/tables.h"

#include <filesystem>
#include <fstream>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

using namespace ndtune;
using namespace ndtune::test;

namespace {

class LargeTable : public testing::Test {
protected:
    static constexpr std::size_t rowCount = 2 * GrowingTable::smallRows;

    LargeTable()
    {
        for (std::size_t row = 0; row < rowCount; ++row)
            text += "kernel_" + std::to_string(row) + ";4;2;1\n";
        folder.write("t.csv", text);
    }

    Scratch folder;
    std::string path = folder.path("t.csv");
    std::string text;
};

} // namespace

TEST_F(LargeTable, IsReadOnceAndSavedOnce)
{
    GrowingTable growing(path);
    const auto before = growing.current();
    growing.put({{"a", {1, 2, 3}}});
    growing.put({{"b", {4, 5, 6}}});
    EXPECT_EQ(folder.read("t.csv"), text);
    EXPECT_EQ(before->size(), rowCount);
    EXPECT_EQ(growing.current()->entries()[0], before->entries()[0]);
    EXPECT_CONTAINS(growing.finish().value_or(""), "Saved 2002 rows");
    EXPECT_EQ(folder.read("t.csv"), text + "a;1;2;3\nb;4;5;6\n");
    EXPECT_FALSE(std::filesystem::exists(pendingPathOf(path)));
}

TEST_F(LargeTable, RowsOutliveAWriterThatNeverFinishes)
{
    const OpenedTable editor = openTable(path);
    GrowingTable(path).put({{"a", {1, 2, 3}}});
    std::ofstream(pendingPathOf(path), std::ios::app) << "\n{\"key\": \"cut\", \"lws\": [1, ";
    GrowingTable(path).put({{"b", {4, 5, 6}}});
    EXPECT_EQ(readTable(path).size(), rowCount + 2);
    EXPECT_THROW(saveTable(path, editor.table, editor.stamp), ChangedOnDisk);
    putRows(path, {{"a", {7, 7, 7}}});
    EXPECT_EQ(folder.read("t.csv"), text + "a;7;7;7\nb;4;5;6\n");
    EXPECT_EQ(readTable(path).find("a", "")->lws, (Size3{7, 7, 7}));
}

TEST_F(LargeTable, ConcurrentWritersLoseNoRow)
{
    constexpr std::size_t each = 10;
    {
        std::vector<std::jthread> writers;
        for (const std::string name : {"a", "b", "plain"}) {
            writers.emplace_back([this, name] {
                GrowingTable growing(path);
                for (std::size_t row = 0; row < each; ++row) {
                    const std::vector<Row> rows{{name + std::to_string(row)}};
                    name == "plain" ? putRows(path, rows) : growing.put(rows);
                }
                growing.finish();
            });
        }
    }
    EXPECT_EQ(tableOf(folder.read("t.csv")).size(), rowCount + 3 * each);
}

TEST(SmallTable, IsSavedForEachRow)
{
    const Scratch folder;
    GrowingTable growing(folder.path("t.csv"));
    growing.put({{"a", {1, 2, 3}}});
    EXPECT_EQ(folder.read("t.csv"), "a;1;2;3\n");
    EXPECT_FALSE(growing.finish());
}

TEST(TableFile, AReadOnlyTableIsKnownBeforeASave)
{
    const Scratch folder;
    const std::string path = folder.write("t.csv", "a;1;1;1\n");
    EXPECT_FALSE(whyUnsavable(path));
    EXPECT_CONTAINS(whyUnsavable(folder.path("no/t.csv")).value_or(""), "there is no folder");
    std::filesystem::permissions(folder.path(""), std::filesystem::perms::all);
    std::filesystem::permissions(path, std::filesystem::perms::owner_read | std::filesystem::perms::others_read);
    const pid_t child = ::fork();
    if (child == 0) {
        // Root may write anything.
        const bool isUser = ::geteuid() != 0 || ::setuid(65534) == 0;
        ::_exit(isUser && whyUnsavable(path).value_or("").find("read-only") != std::string::npos ? 0 : 1);
    }
    int status = -1;
    ::waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}
