#pragma once

#include "gui/shell/mainwindow.h"
#include "gui/widgets/banner.h"
#include "tests/gui/model/modelfixture.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QLabel>
#include <QObject>
#include <QSettings>
#include <QString>
#include <QTimer>
#include <QWidget>

namespace ndtune::test {

/// The real window over the real engine, with fresh settings.
class Window : public ModelFixture {
protected:
    void SetUp() override
    {
        ensureApplication<QApplication>();
        ModelFixture::SetUp();
    }

    void shutDown() override
    {
        m_window.reset();
        ModelFixture::shutDown();
    }

    void startUp() override
    {
        m_window = std::make_unique<MainWindow>(models());
        m_window->start({});
        m_window->resize(1366, 740);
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

    void tune() override
    {
        find<QAction>("tune").trigger();
        settle();
    }
    /// The shown run has ended well. On a busy machine that may be with times too noisy to choose by.
    bool isSearched()
    {
        return selection().run() && run().result() && (run().hasChoice() || run().result()->reason == Reason::TooNoisy);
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

    std::unique_ptr<MainWindow> m_window;
};

} // namespace ndtune::test
