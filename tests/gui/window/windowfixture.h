#pragma once

#include "gui/shell/banner.h"
#include "gui/shell/mainwindow.h"
#include "tests/qt/eventloop.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/scratch.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QLabel>
#include <QSettings>

namespace ndtune::test {

/// The real window over the real engine, with fresh settings.
class Window : public testing::Test {
protected:
    void SetUp() override
    {
        ensureApplication<QApplication>();
        QApplication::setOrganizationName("ndtune-test");
        QSettings().clear();
        relaunch();
    }
    void TearDown() override
    {
        m_window.reset();
        QDir(Workbench::journalFolder() + "/..").removeRecursively();
    }

    void relaunch()
    {
        m_window.reset();
        m_window = std::make_unique<MainWindow>();
        m_window->start({});
        m_window->resize(1366, 740);
        TuneOptions options;
        options.timeoutSeconds = 200; // a busy machine must not look like a hang
        bench().setOptions(options);
        settle();
    }

    Workbench& bench() { return m_window->workbench(); }
    const RunRecord& run() { return *bench().run(); }
    void settle()
    {
        ASSERT_TRUE(waitUntil([this] { return bench().engine().isIdle(); }));
    }

    template <typename Widget>
    Widget& find(const QString& name = {})
    {
        for (QObject* child : m_window->findChildren<QObject*>()) {
            auto* found = dynamic_cast<Widget*>(child);
            const auto* widget = qobject_cast<QWidget*>(child);
            if (found &&
                (name.isEmpty() || child->objectName() == name || (widget && widget->accessibleName() == name)))
                return *found;
        }
        throw std::runtime_error("the window has no " + name.toStdString());
    }

    /// Waits until it is planned, or has failed.
    void open(const std::string& target)
    {
        bench().open(QString::fromStdString(target));
        settle();
        ASSERT_TRUE(bench().entry()) << banner();
        ASSERT_TRUE(waitUntil([this] { return bench().run() || !bench().entry()->failure.isEmpty(); }));
    }
    void setMode(Mode mode)
    {
        TuneOptions options = bench().options();
        options.mode = mode;
        bench().setOptions(options);
    }
    void tune()
    {
        find<QAction>("tune").trigger();
        settle();
    }
    std::string banner() { return find<Banner>().text().toStdString(); }
    bool labelComesToShow(const QString& name, const QString& part)
    {
        return waitUntil([&] { return find<QLabel>(name).text().contains(part); }, 120);
    }

    /// The menus' action with this text, as it reads without its ampersand.
    QAction& action(const QString& text)
    {
        for (QAction* each : m_window->findChildren<QAction*>()) {
            if (each->text().remove('&') == text)
                return *each;
        }
        throw std::runtime_error("the window has no action " + text.toStdString());
    }

    /// Runs `start`, and gives each modal dialog that comes up to the next of the answers, which must close it.
    static void answering(const std::function<void()>& start, const std::vector<std::function<void(QDialog&)>>& answers)
    {
        std::size_t given = 0;
        QTimer poll;
        QObject::connect(&poll, &QTimer::timeout, [&] {
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            if (dialog && given < answers.size()) {
                answers[given++](*dialog);
            } else if (dialog) {
                ADD_FAILURE() << "a dialog too many: " << dialog->windowTitle().toStdString();
                dialog->reject();
            }
        });
        poll.start(5);
        start();
        EXPECT_TRUE(waitUntil([&] { return given == answers.size(); }));
    }

    /// A kernel over 64 items whose body may use `i` and `size`, the local size.
    std::string writeProblem(const std::string& body, const std::string& name = "k")
    {
        m_scratch.write("k.cl", "kernel void k(global volatile int* out) {\n"
                                "    size_t i = get_global_id(0), size = get_local_size(0);\n    " +
                                    body + "\n}\n");
        return m_scratch.write(name + ".toml", "[buffers.out]\ntype = 'int'\ncount = 64\n[[stages]]\nsource = 'k.cl'\n"
                                               "kernel = 'k'\nglobal = [64]\nargs = ['out']\ndefault_local = [1]\n");
    }
    QString path(const std::string& name) const { return QString::fromStdString(m_scratch.path(name)); }

    const std::string m_sample = sourcePath("resources/samples/transpose_3840x2160.csv");
    Scratch m_scratch;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace ndtune::test
