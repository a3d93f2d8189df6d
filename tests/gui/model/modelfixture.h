#pragma once

#include "gui/model/models.h"
#include "tests/qt/eventloop.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/scratch.h"

#include <QCoreApplication>
#include <QDir>
#include <QFileInfo>
#include <QObject>
#include <QSettings>
#include <QString>

#include <gtest/gtest.h>

namespace ndtune::test {

/// The models over the real engine, with fresh settings and no widget.
class ModelFixture : public testing::Test {
protected:
    void SetUp() override
    {
        if (!QCoreApplication::instance())
            ensureApplication();

        QCoreApplication::setOrganizationName("ndtune-test");
        QSettings().clear();
        QSettings().setValue("explain", false);
        relaunch();
    }

    void TearDown() override
    {
        shutDown();
        QFileInfo(journalFolder()).dir().removeRecursively();
    }

    virtual void shutDown() { m_models.reset(); }

    virtual void startUp()
    {
        m_models->devices.useSaved();
        m_models->memory.restore();
    }

    void relaunch()
    {
        shutDown();
        m_models = std::make_unique<Models>();
        QObject::connect(&m_models->messages, &Messages::posted, [this](const Message& message) { m_said = message; });
        startUp();
        tuning().setOptions({.timeoutSeconds = 200}); // a busy machine must not look like a hang
        settle();
    }

    Models& models() { return *m_models; }
    OpenWork& work() { return m_models->work; }
    Selection& selection() { return m_models->selection; }
    Tuning& tuning() { return m_models->tuning; }
    Tables& tables() { return m_models->tables; }
    Devices& devices() { return m_models->devices; }
    Measuring& measuring() { return m_models->measuring; }
    const TargetPointer& target() { return selection().target(); }
    const RunDocument& run() { return *selection().run(); }
    std::string said() const { return m_said.text.toStdString(); }

    void settle()
    {
        ASSERT_TRUE(waitUntil([this] {
            QCoreApplication::processEvents();
            return m_models->jobs.isIdle();
        }));
    }

    /// Waits until it is planned, or has failed.
    void open(const std::string& name)
    {
        work().open(QString::fromStdString(name));
        settle();
        ASSERT_TRUE(target()) << said();
        ASSERT_TRUE(waitUntil([this] { return selection().run() || !target()->failure().isEmpty(); }));
    }

    void openTable(const std::string& name, const std::string& content)
    {
        tables().open(QString::fromStdString(m_scratch.write(name, content)));
        settle();
    }

    void changeOptions(const std::function<void(TuneOptions&)>& change)
    {
        TuneOptions options = tuning().options();
        change(options);
        tuning().setOptions(options);
    }

    void setMode(Mode mode)
    {
        changeOptions([mode](TuneOptions& options) { options.mode = mode; });
    }

    virtual void tune()
    {
        tuning().tune(target());
        settle();
    }

    /// Takes the last message's choice that has this text.
    void choose(const QString& text)
    {
        const Message message = m_said;
        const auto found = std::ranges::find(message.choices, text, &Message::Choice::text);
        ASSERT_NE(found, message.choices.end()) << said();
        found->act();
    }

    /// A kernel over 64 items whose body may use `i` and `size`, the local size.
    std::string writeProblem(const std::string& body, const std::string& name = "k")
    {
        const std::string size = body.find("size") == std::string::npos ? "" : ", size = get_local_size(0)";
        m_scratch.write("k.cl", "kernel void k(global volatile int* out) {\n    size_t i = get_global_id(0)" + size +
                                    ";\n    " + body + "\n}\n");
        return m_scratch.write(name + ".toml", "[buffers.out]\ntype = 'int'\ncount = 64\n[[stages]]\nsource = 'k.cl'\n"
                                               "kernel = 'k'\nglobal = [64]\nargs = ['out']\ndefault_local = [1]\n");
    }

    /// The same, with its length as the size `n`.
    std::string writeSizedProblem(const std::string& body)
    {
        writeProblem(body);
        return m_scratch.write(
            "k.toml", "[sizes]\nn = 64\n[buffers.out]\ntype = 'int'\ncount = 'n'\n[[stages]]\nsource = 'k.cl'\n"
                      "kernel = 'k'\nglobal = ['n']\nargs = ['out']\ndefault_local = [1]\n");
    }

    /// A recorded space of the local sizes 1, 2 and 4.
    std::string writeRecording(const std::string& name, double one, double two, double four)
    {
        return m_scratch.write(name,
                               QString("# gws: 4,1,1\n# device: gpu\nlws_x,lws_y,lws_z,status,times_ms\n0,0,0,ok,9\n"
                                       "1,1,1,ok,%1\n2,1,1,ok,%2\n4,1,1,ok,%3\n")
                                   .arg(one)
                                   .arg(two)
                                   .arg(four)
                                   .toStdString());
    }

    QString path(const std::string& name) const { return QString::fromStdString(m_scratch.path(name)); }

    const std::string m_sample = sourcePath("resources/samples/transpose_3840x2160.csv");
    Scratch m_scratch;
    Message m_said;
    std::unique_ptr<Models> m_models;
};

} // namespace ndtune::test
