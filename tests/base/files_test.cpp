#include "engine/base/filepieces.h"
#include "engine/base/files.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"

#include <filesystem>

#include <fcntl.h>
#include <sys/file.h>

namespace ndtune {

namespace fs = std::filesystem;
using namespace std::string_literals;

TEST(Files, DecodesMarkedText)
{
    EXPECT_EQ(decodeText("\xef\xbb\xbfkey", "f"), "key");
    EXPECT_EQ(decodeText("\xff\xfek\0\xe9\0"s, "f"), "k\xc3\xa9");
    EXPECT_CONTAINS(test::messageOf([] { decodeText("\xff\xfek", "f"); }), "not valid UTF-16");
}

TEST(Files, RefusesEndlessInput)
{
    EXPECT_CONTAINS(test::messageOf([] { readFile("/dev/zero", 1 << 20); }), "limit of 1.00 MiB");
}

TEST(Files, ReplacingKeepsLinksAndPermissions)
{
    const test::Scratch scratch;
    const auto permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    fs::permissions(scratch.write("real", "old"), permissions);
    fs::create_symlink("real", scratch.path("link"));
    replaceFile(scratch.path("link"), "new");
    EXPECT_TRUE(fs::is_symlink(scratch.path("link")));
    EXPECT_EQ(scratch.read("real"), "new");
    EXPECT_EQ(fs::status(scratch.path("real")).permissions(), permissions);
}

TEST(Files, TheNewFileStaysLockedUntilTheSaveIsTidiedUp)
{
    const test::Scratch scratch;
    const std::string path = scratch.write("table", "old");
    std::string seen;
    const auto look = [&] {
        const Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
        seen += scratch.read("table") + (::flock(file.get(), LOCK_EX | LOCK_NB) == 0 ? " free;" : " locked;");
    };
    replaceFileInPieces(path, [](const PieceSink& write) { write("new"); }, look);
    look();
    EXPECT_EQ(seen, "new locked;new free;");
}

TEST(Files, SavingIntoAMissingFolderNamesTheFile)
{
    const test::Scratch scratch;
    EXPECT_CONTAINS(test::messageOf<Error>([&] { replaceFile(scratch.path("no/table.csv"), ""); }), "no/table.csv");
}

} // namespace ndtune
