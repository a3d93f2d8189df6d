#include "engine/qt/qtext.h"
#include "engine/table/tablefile.h"
#include "gui/model/tabledocument.h"
#include "gui/model/tablerecovery.h"
#include "tests/qt/eventloop.h"
#include "tests/support/scratch.h"

#include <gtest/gtest.h>

namespace ndtune::test {
namespace {

TEST(TableDocuments, AChangeJustAfterTheFileWasReadIsTakenUp)
{
    ensureApplication();
    const Scratch scratch;
    const std::string file = scratch.write("table.csv", "a_g76_MP12;1;1;1\n");
    OpenedTable read = openTable(file);
    putRows(file, {{.key = "b_g76_MP12", .lws = {2, 1, 1}}});

    Jobs jobs;
    const TableDocument document(jobs, std::move(read.table), {.path = toQt(file), .stamp = read.stamp},
                                 TableRecovery::create(toQt(scratch.path("unsaved"))));
    EXPECT_TRUE(waitUntil([&] { return document.table()->size() == 2; }));
    EXPECT_FALSE(document.isModified());
}

} // namespace
} // namespace ndtune::test
