#include "gui/table/contentspanel.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/table/format.h"
#include "engine/table/limits.h"
#include "gui/table/noticebar.h"
#include "gui/table/tablepanel.h"
#include "gui/widgets/look.h"

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QToolButton>
#include <QTreeWidget>

#include <utility>

namespace ndtune {

ContentsPanel::ContentsPanel(TablePanel& table, Tables& tables, QWidget* parent)
    : QWidget(parent), m_tables(tables), m_summary(plainLabel({}, true)), m_programs(new QTreeWidget)
{
    m_summary->setObjectName("contentsSummary");
    m_programs->setObjectName("contentsPrograms");
    m_programs->setAccessibleName("The file's programs by size");
    m_programs->setHeaderLabels({"Program", "Size", "Share"});
    m_programs->setRootIsDecorated(false);
    m_programs->setUniformRowHeights(true);
    m_programs->setMinimumHeight(3 * fontMetrics().height());
    m_programs->header()->setStretchLastSection(false);
    m_programs->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_programs->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (const int number : {1, 2})
        m_programs->headerItem()->setTextAlignment(number, Qt::AlignRight | Qt::AlignVCenter);
    QToolButton* against = actionButton(table.action("against"));
    against->setPopupMode(QToolButton::InstantPopup);
    QBoxLayout* layout = column({heading("What the file holds"), m_summary, m_programs});
    layout->setContentsMargins(0, 8, 0, 0);
    layout->setStretch(2, 1);
    layout->addLayout(row({actionButton(table.action("trim")), against, nullptr}));
    setLayout(layout);
    connect(&tables, &Tables::tableChanged, this, &ContentsPanel::refresh);
    connect(&tables, &Tables::contextChanged, this, &ContentsPanel::refresh);
    refresh();
}

void ContentsPanel::refresh()
{
    const auto table = m_tables.table();
    setVisible(table->format().isBinary);
    if (!table->format().isBinary)
        return;
    const auto describe = [table] {
        std::vector<std::string> phrases = describeExtras(*table);
        phrases.insert(phrases.begin(), countOf(table->size()));
        return std::pair(join(phrases, ", "), contentsByProgram(table->format().contents(*table)));
    };
    const auto show = [this](const auto& described) {
        m_summary->setText(toQt(described.first).replace(", ", "\n"));
        list(described.second);
    };
    m_listing = m_tables.jobs().run(Worker::Views, describe, show, {});
}

void ContentsPanel::list(const std::vector<ProgramContents>& programs)
{
    m_programs->clear();
    for (const ProgramContents& each : programs) {
        auto* item = new QTreeWidgetItem(m_programs, {toQt(each.program.empty() ? each.holds : each.program),
                                                      toQt(formatBytes(each.bytes)), percentText(each.share)});
        QString tip = toQt(each.holds + (each.device.empty() ? "" : " for " + each.device));
        if (m_tables.current().otherRelease().voids(each.program, each.hash)) {
            item->setIcon(0, iconOf(Finding::Level::Warning));
            tip += "\nThe other cache's release would drop these.";
        }
        item->setToolTip(0, literalHtml(tip));
        for (const int number : {1, 2})
            item->setTextAlignment(number, Qt::AlignRight | Qt::AlignVCenter);
    }
}

} // namespace ndtune
