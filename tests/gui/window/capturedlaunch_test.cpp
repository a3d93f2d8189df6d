#include "gui/source/sourcepanel.h"
#include "tests/gui/window/windowfixture.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>

#include <algorithm>
#include <string>

namespace ndtune::test {
namespace {

TEST_F(Window, ACapturedLaunchShowsItsArgumentsUnderTheKernelsNames)
{
    m_scratch.write("k.cl", "kernel void k(global const float* source, global float* scaled, float gain, int2 at) {\n"
                            "    scaled[get_global_id(0)] = gain + source[16 * get_global_id(0)] + at.y;\n}\n");
    m_scratch.write("in.bin", std::string(4096, '\0'));
    models().explanations.setEnabled(true);
    open(m_scratch.write("k.toml",
                         "[buffers.arg0]\ntype = 'uchar'\ncount = 4096\nfile = 'in.bin'\n"
                         "[buffers.arg1]\ntype = 'uchar'\ncount = 256\n"
                         "[[stages]]\nsource = 'k.cl'\nkernel = 'k'\nglobal = [64]\ndefault_local = [32]\n"
                         "args = ['arg0', 'arg1', { bytes = '0000003f' }, { bytes = 'ffffffff02000000' }]\n"));
    ASSERT_TRUE(waitUntil([&] { return models().explanations.of(run().index().baseline()); }));
    const auto shows = [&](const QString& text) {
        return waitUntil([&] {
            return std::ranges::any_of(m_window->findChildren<QLabel*>(), [&](const QLabel* label) {
                return label->isVisible() && label->text().contains(text);
            });
        });
    };
    ASSERT_TRUE(shows("Arguments"));
    EXPECT_EQ(find<QLabel>("gain").text(), "0.5");
    EXPECT_EQ(find<QLabel>("at").text(), "-1, 2");
    EXPECT_EQ(find<QAbstractButton>("Input for arg1").text(), "256 B, out");
    EXPECT_CONTAINS(find<QAbstractButton>("Input for arg0").toolTip().toStdString(), "--input arg0=FILE");
    EXPECT_TRUE(shows("Line 2 reads 'source'"));

    action("Output").trigger();
    EXPECT_TRUE(shows("scaled: 64 of 64 float values changed; from 2.5 to 2.5"));
    action("Source").trigger();
    EXPECT_EQ(find<QComboBox>("File").findText("in.bin"), -1);
}

} // namespace
} // namespace ndtune::test
