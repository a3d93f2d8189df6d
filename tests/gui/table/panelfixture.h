#pragma once

#include "engine/table/formats.h"
#include "gui/model/resultrows.h"
#include "gui/model/settings.h"
#include "gui/model/tableprogram.h"
#include "gui/table/tablepanel.h"
#include "tests/qt/eventloop.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"
#include "tests/table/tables.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QCoreApplication>
#include <QDialog>
#include <QLabel>
#include <QModelIndex>
#include <QObject>
#include <QString>
#include <QTableView>
#include <QTimer>

namespace ndtune::test {

struct TableModels {
    explicit TableModels(const QString& recoveryFolder) : tables(jobs, messages, recoveryFolder) {}

    Jobs jobs;
    Messages messages;
    Tables tables;
    TableProgram program{jobs, messages, tables};
    Settings settings{jobs};
    Devices devices{jobs, messages, settings};
    OpenWork work{jobs, messages, settings, devices};
    Selection selection{work, messages};
    ResultRows rows{messages, selection, tables};
};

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
        models.reset();
        models = std::make_unique<TableModels>(path("recovery"));
        panel = std::make_unique<TablePanel>(models->tables, models->program);
        QObject::connect(&models->messages, &Messages::posted,
                         [this](const Message& message) { said += (last = message).text.toStdString(); });
        panel->resize(1366, 200);
        panel->show();
    }

    Tables& tables() const { return models->tables; }
    bool putRows(const std::vector<Row>& rows) const { return models->rows.add(rows, tables().current()); }
    void changeContext(const std::function<void(CheckContext&)>& change) const
    {
        CheckContext context = *tables().context();
        change(context);
        tables().setContext(context);
    }
    /// Waits for the saves that it starts.
    bool confirmClose() const
    {
        const auto agreed = std::make_shared<bool>(false);
        panel->confirmClose([agreed] { *agreed = true; });
        waitUntil([&] { return !tables().current().isSaving(); });
        QCoreApplication::processEvents();
        return *agreed;
    }

    QString path(const std::string& name) const { return QString::fromStdString(folder.path(name)); }

    void open(const std::string& name, const std::string& content)
    {
        folder.write(name, content);
        tables().open(path(name));
        ASSERT_TRUE(waitUntil([&] { return tables().files().contains(path(name)); }));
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
    std::string text() const { return formatTable(*tables().table()); }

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
    Message last;
    std::unique_ptr<TableModels> models;
    std::unique_ptr<TablePanel> panel;
};

} // namespace ndtune::test
