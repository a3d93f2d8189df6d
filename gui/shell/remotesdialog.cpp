#include "gui/shell/remotesdialog.h"

#include "engine/base/error.h"
#include "engine/base/shellwords.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/look.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>
#include <QLabel>
#include <QMetaObject>
#include <QObject>
#include <QPushButton>
#include <QTableWidget>
#include <QTableWidgetItem>
#include <QWidget>

#include <algorithm>
#include <vector>

namespace ndtune {
namespace {

/// Throws InputError.
void checkRemote(const Remote& remote, const std::vector<Remote>& others)
{
    if (remote.name.isEmpty() || std::ranges::count(others, remote.name, &Remote::name))
        throw InputError("Give each remote a name of its own.");
    try {
        if (splitShellWords(remote.command.toStdString()).empty())
            throw InputError("it is empty");
    } catch (const InputError& error) {
        throw InputError("The command of " + remote.name.toStdString() + " cannot be used: " + error.what());
    }
}

} // namespace

std::optional<Remote> editRemotes(QWidget* parent, Devices& devices)
{
    const QString chosen = devices.remote().name;
    constexpr int oldNameRole = Qt::UserRole;
    QDialog dialog(parent);
    dialog.setWindowTitle("Remote Devices");
    dialog.resize(680, 340);
    auto* table = new QTableWidget(0, 2);
    table->setAccessibleName("Remotes");
    table->setHorizontalHeaderLabels({"Name", "Command"});
    table->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::SelectedClicked |
                           QAbstractItemView::EditKeyPressed | QAbstractItemView::AnyKeyPressed);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setTabKeyNavigation(false);
    table->setWordWrap(false);
    table->setColumnWidth(0, 140);
    table->horizontalHeader()->setStretchLastSection(true);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    table->verticalHeader()->hide();
    const auto append = [table](const Remote& remote) {
        const int line = table->rowCount();
        table->insertRow(line);
        table->setItem(line, 0, new QTableWidgetItem(remote.name));
        table->setItem(line, 1, new QTableWidgetItem(remote.command));
        table->item(line, 0)->setData(oldNameRole, remote.name);
    };
    const auto add = [table, append] {
        append({});
        table->setFocus();
        table->setCurrentCell(table->rowCount() - 1, 0);
        table->editItem(table->currentItem());
    };
    for (const Remote& remote : devices.remotes())
        append(remote);

    auto* adding = new QPushButton(namedIcon("add"), "&Add");
    auto* removing = new QPushButton(namedIcon("close"), "&Remove");
    adding->setObjectName("addRemote");
    removing->setObjectName("removeRemote");
    adding->setAutoDefault(false);
    removing->setAutoDefault(false);
    removing->setEnabled(false);
    QObject::connect(adding, &QPushButton::clicked, table, add);
    QObject::connect(removing, &QPushButton::clicked, table, [table] { table->removeRow(table->currentRow()); });
    QObject::connect(table, &QTableWidget::currentCellChanged, removing,
                     [removing](int line) { removing->setEnabled(line >= 0); });
    if (table->rowCount() == 0)
        QMetaObject::invokeMethod(table, add, Qt::QueuedConnection);

    QLabel* help = plainLabel("A remote's command starts ndtune-runner on another machine, and asks for no password:\n"
                              "        ssh board ndtune-runner\n        srun ndtune-runner",
                              true);
    QBoxLayout* layout = column({help, table}, 10);
    layout->addLayout(row({adding, removing, nullptr}));
    Remote next;
    const bool accepted = runDialog(dialog, layout, [&] {
        table->setCurrentItem(nullptr); // commits an open editor
        std::vector<Remote> remotes;
        next = {};
        for (int line = 0; line < table->rowCount(); ++line) {
            const Remote remote{table->item(line, 0)->text().trimmed(), table->item(line, 1)->text().trimmed()};
            if (remote.name.isEmpty() && remote.command.isEmpty())
                continue;
            checkRemote(remote, remotes);
            remotes.push_back(remote);
            if (const QString was = table->item(line, 0)->data(oldNameRole).toString(); was.isEmpty() || was == chosen)
                next = remote;
        }
        devices.setRemotes(remotes);
    });
    return accepted ? std::optional(next) : std::nullopt;
}

} // namespace ndtune
