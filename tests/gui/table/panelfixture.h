#pragma once

#include "gui/table/tablepanel.h"
#include "tests/qt/eventloop.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"
#include "tests/table/tables.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QTableView>

namespace ndtune::test {

/// A real panel, driven through its widgets and actions.
class PanelFixture : public testing::Test {
protected:
    PanelFixture()
    {
        ensureApplication<QApplication>();
        restart();
    }

    void restart()
    {
        panel.reset();
        panel = std::make_unique<TablePanel>(nullptr, path("recovery"));
        QObject::connect(panel.get(), &TablePanel::message,
                         [this](auto, const QString& text) { said += text.toStdString(); });
        panel->resize(1366, 200);
        panel->show();
    }

    QString path(const std::string& name) const { return QString::fromStdString(folder.path(name)); }

    void open(const std::string& name, const std::string& content)
    {
        folder.write(name, content);
        panel->openFile(path(name));
        ASSERT_TRUE(waitUntil([&] { return panel->files().contains(path(name)); }));
    }

    template <typename Widget>
    Widget* shown(const QString& name = {}) const
    {
        QCoreApplication::processEvents();
        for (Widget* widget : panel->findChildren<Widget*>(name)) {
            if (widget->isVisible())
                return widget;
        }
        return nullptr;
    }

    QTableView& grid() const { return *shown<QTableView>("tableGrid"); }
    QModelIndex cell(int line, int column) const { return grid().model()->index(line, column); }
    QAction& action(const QString& name) const { return *panel->findChild<QAction*>("table." + name); }
    std::string text() const { return formatTable(*panel->table()); }

    std::string notice() const
    {
        const auto* label = shown<QLabel>("tableNotice");
        return label ? label->text().toStdString() : "";
    }

    void press(const QString& label) const
    {
        QCoreApplication::processEvents();
        for (auto* button : panel->findChildren<QAbstractButton*>()) {
            if (button->isVisible() && button->text().remove('&') == label)
                return button->click();
        }
        FAIL() << "no button " << label.toStdString();
    }

    /// Answers the next modal dialog, once it is open.
    void onDialog(const std::function<void(QDialog&)>& answer) const
    {
        auto* timer = new QTimer(panel.get());
        QObject::connect(timer, &QTimer::timeout, [timer, answer] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
                timer->stop();
                answer(*dialog);
            }
        });
        timer->start(5);
    }

    bool hears(const std::string& part)
    {
        return waitUntil([&] { return said.find(part) != std::string::npos; });
    }

    Scratch folder;
    std::string said;
    std::unique_ptr<TablePanel> panel;
};

} // namespace ndtune::test
