#include "gui/source/problemlist.h"

#include "engine/qt/qtext.h"
#include "gui/shell/workbench.h"

#include <QFileInfo>
#include <QHeaderView>

namespace ndtune {

ProblemList::ProblemList(Workbench& workbench) : m_workbench(workbench)
{
    setAccessibleName("Problems");
    setHeaderLabels({"Place", "Message"});
    setRootIsDecorated(false);
    header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
        connect(this, signal, this, [this](const QTreeWidgetItem* item) {
            if (const QVariantList place = item->data(0, Qt::UserRole).toList(); !place.isEmpty())
                emit m_workbench.sourceRequested(place[0].toString(), place[1].toInt(), place[2].toInt());
        });
    }
}

bool ProblemList::showFailure(const QString& text)
{
    clear();
    const std::vector<Diagnostic> places = findDiagnostics(text.toStdString());
    for (const Diagnostic& place : places) {
        auto* item = new QTreeWidgetItem(
            this, {QFileInfo(toQt(place.file)).fileName() + ":" + QString::number(place.line), toQt(place.message)});
        item->setData(0, Qt::UserRole, QVariantList{toQt(place.file), place.line, place.column});
        item->setForeground(0, palette().link());
        item->setToolTip(1, literalHtml(item->text(1)));
    }
    for (const QString& line : places.empty() ? text.split('\n', Qt::SkipEmptyParts).mid(0, 500) : QStringList())
        (new QTreeWidgetItem(this, {"", line}))->setToolTip(1, literalHtml(line));
    return !places.empty();
}

void ProblemList::goToFirst()
{
    if (topLevelItemCount() > 0)
        emit itemActivated(topLevelItem(0), 0);
}

} // namespace ndtune
