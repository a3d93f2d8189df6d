#include "tests/gui/window/windowfixture.h"
#include "tests/support/expect.h"

#include <QAbstractButton>
#include <QLabel>
#include <QLineEdit>
#include <QTableWidget>

namespace ndtune::test {
namespace {

TEST_F(Window, TheKernelFormAsksForIncludeFoldersAndMacros)
{
    m_scratch.write("views.h", "#define VIEW(n) global float* n##_data, uint n##_pitch\n");
    m_scratch.write("ops/negate.cl",
                    "#include \"views.h\"\n#ifdef SIGN\nkernel void negate(VIEW(out), float bias) {\n"
                    "out_data[get_global_id(1) * out_pitch + get_global_id(0)] = SIGN * bias; }\n#endif\n");
    const auto statusAfterTyping = [&](const QString& field, const QString& text) {
        find<QLineEdit>(field).setText(text);
        emit find<QLineEdit>(field).editingFinished();
        settle();
        return find<QLabel>("draftStatus").text().toStdString();
    };
    work().open(path("ops/negate.cl"));
    settle();
    EXPECT_CONTAINS(statusAfterTyping("includeFolders", ""), "the include 'views.h' was not found");
    EXPECT_CONTAINS(statusAfterTyping("includeFolders", ".."), "#ifdef SIGN");
    EXPECT_FALSE(find<QAbstractButton>("createAndTune").isEnabled());
    EXPECT_CONTAINS(statusAfterTyping("buildOptions", "-DSIGN=-1"), "filled its output");

    auto& arguments = find<QTableWidget>("Arguments");
    EXPECT_EQ(arguments.item(2, 5)->text(), "a guess");
    arguments.item(2, 3)->setText("2.5");
    find<QAbstractButton>("createProblem").click();
    settle();
    const std::string text = m_scratch.read("ops/negate.toml");
    EXPECT_CONTAINS(text, "options = \"-DSIGN=-1\"\ninclude_dirs = [\"..\"]\n");
    EXPECT_CONTAINS(text, R"(args = ["out_data", "width", "2.5"])");
    EXPECT_LACKS(text, "bias: GUESS");
}

} // namespace
} // namespace ndtune::test
