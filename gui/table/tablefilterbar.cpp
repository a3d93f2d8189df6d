#include "gui/table/tablefilterbar.h"

#include "engine/qt/qtext.h"
#include "engine/table/format.h"
#include "engine/table/limits.h"
#include "gui/table/tablepage.h"
#include "gui/table/tabletabs.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include <optional>

namespace ndtune {

TableFilterBar::TableFilterBar(TableTabs& tabs)
    : m_tabs(tabs), m_filter(new QLineEdit), m_grouping(new QComboBox), m_problems(new QToolButton),
      m_count(plainLabel())
{
    m_filter->setObjectName("tableFilter");
    m_filter->setAccessibleName(tr("Filter"));
    m_filter->setPlaceholderText(tr("Filter: gemm type:f16 x>4"));
    m_filter->setToolTip(literalHtml(tr("Every word must match: text in the key, COLUMN:VALUE, COLUMN>NUMBER or "
                                        "COLUMN<NUMBER. A leading - excludes.\nColumns: %1")
                                         .arg(toQt(columnNames()))));
    m_filter->setClearButtonEnabled(true);
    m_filter->setMaximumWidth(320);
    m_filter->setMinimumWidth(90);
    setFocusProxy(m_filter);

    using enum Column;
    m_grouping->setObjectName("tableGrouping");
    m_grouping->setAccessibleName(tr("Group by"));
    m_grouping->addItem(tr("No groups"), -1);
    for (const Column each : {Kernel, DataType, Layout, Dimensions, Target, ComputeUnits, Device, Origin})
        m_grouping->addItem(tr("By %1").arg(infoOf(each).name), static_cast<int>(each));

    m_problems->setObjectName("tableProblems");
    m_problems->setCheckable(true);
    m_problems->setAutoRaise(true);
    m_problems->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_count->setObjectName("tableCount");
    makeQuiet(m_count);
    QBoxLayout* layout = row({m_filter, m_grouping, m_count, m_problems, nullptr});
    layout->setStretch(0, 100);
    layout->setStretch(4, 1);
    setLayout(layout);

    connect(m_filter, &QLineEdit::textEdited, this, &TableFilterBar::takeQuery);
    connect(m_filter, &QLineEdit::returnPressed, this, [this] { m_tabs.current().setFocus(); });
    connect(m_grouping, &QComboBox::activated, this, &TableFilterBar::takeQuery);
    connect(m_problems, &QToolButton::clicked, this, [this](bool checked) {
        // The count is of the whole table, so no filter may hide any of them.
        if (checked)
            m_filter->clear();
        takeQuery();
    });
}

void TableFilterBar::takeQuery()
{
    RowQuery query = m_tabs.current().model().query();
    const int group = m_grouping->currentData().toInt();
    query.filter = m_filter->text().toStdString();
    query.groupBy = group < 0 ? std::nullopt : std::optional(static_cast<Column>(group));
    query.onlyFindings = m_problems->isChecked();
    m_tabs.current().grid().setQuery(query);
}

void TableFilterBar::refresh()
{
    const TableModel& model = m_tabs.current().model();
    const RowQuery& query = model.query();
    if (m_filter->text() != toQt(query.filter))
        m_filter->setText(toQt(query.filter));
    m_grouping->setCurrentIndex(m_grouping->findData(query.groupBy ? static_cast<int>(*query.groupBy) : -1));
    const QString rows = toQt(countOf(model.table().size()));
    m_count->setText((model.matches() == model.table().size() ? rows : tr("%1 of %2").arg(model.matches()).arg(rows)) +
                     tr(" for %1").arg(toQt(model.table().format().application)));
    m_count->setToolTip(toQt(model.table().format().title));

    const auto [errors, warnings] = model.problems();
    const auto& device = model.context().device;
    m_problems->setChecked(query.onlyFindings);
    m_problems->setVisible(errors + warnings > 0 || query.onlyFindings);
    m_problems->setIcon(iconOf(errors > 0     ? Finding::Level::Error
                               : warnings > 0 ? Finding::Level::Warning
                                              : Finding::Level::Note));
    m_problems->setText(toQt(countOf(errors + warnings, "problem")));
    m_problems->setToolTip(literalHtml(tr("Show only the rows with a problem.") +
                                       (device ? tr("\nLimits are those of %1.").arg(toQt(device->name)) : "")));
}

} // namespace ndtune
