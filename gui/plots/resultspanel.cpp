#include "gui/plots/resultspanel.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/plots/resultsmodel.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/look.h"

#include <QAbstractItemModel>
#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFrame>
#include <QHeaderView>
#include <QItemSelection>
#include <QItemSelectionModel>
#include <QItemSelectionRange>
#include <QKeySequence>
#include <QLabel>
#include <QLineEdit>
#include <QModelIndex>
#include <QScopedValueRollback>
#include <QTableView>

#include <algorithm>

namespace ndtune {

ResultsPanel::ResultsPanel(Selection& selection, Measuring& measuring, Exports& exports)
    : Panel(selection), m_measuring(measuring), m_exports(exports), m_filter(new QLineEdit), m_count(elidedLabel()),
      m_model(new ResultsModel(this)), m_view(new QTableView)
{
    m_view->setModel(m_model);
    m_view->setAccessibleName("Results");
    m_view->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_view->setAlternatingRowColors(true);
    m_view->setShowGrid(false);
    m_view->setWordWrap(false);
    m_view->setTabKeyNavigation(false);
    m_view->setFrameShape(QFrame::NoFrame);
    m_view->setSortingEnabled(true);
    m_view->verticalHeader()->hide();
    m_view->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_view->horizontalHeader()->setStretchLastSection(true);
    m_view->horizontalHeader()->setHighlightSections(false);
    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_filter->setPlaceholderText("Filter: x>=8 TILE=2");
    m_filter->setAccessibleName("Filter the results");
    m_filter->setClearButtonEnabled(true);
    m_count->setObjectName("resultCount");
    makeQuiet(m_count);
    QBoxLayout* top = row({m_filter, m_count}, 2);
    top->setStretch(0, 1);
    top->setStretch(1, 1);
    QBoxLayout* layout = column({m_view});
    layout->insertLayout(0, top);
    layout->setSpacing(0);
    setLayout(layout);
    connect(m_filter, &QLineEdit::textChanged, this, &ResultsPanel::applyFilter);
    connect(&selection, &Selection::targetSwitched, m_filter, &QLineEdit::clear);
    setFocusProxy(m_view);

    m_view
        ->addAction("&Copy", QKeySequence::Copy, this,
                    [this] { QApplication::clipboard()->setText(m_model->text(rows(false), '\t')); })
        ->setShortcutContext(Qt::WidgetShortcut);
    m_view->addAction("&Measure Selected Rows", this, [this] {
        std::vector<Configuration> configurations;
        for (const int row : rows(false))
            configurations.push_back(m_model->configuration(row));
        m_measuring.measure(configurations);
    });
    m_view->addAction("&Export as CSV…", this, [this] {
        const QString path = askToSave(this, "Export Results", "results", "Numbers (*.csv)");
        if (!path.isEmpty())
            m_exports.saveText(path, m_model->text(rows(true), ','));
    });
    connect(m_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) {
                if (current.isValid() && !m_refreshing)
                    m_selection.select(m_model->configuration(current.row()));
            });
    connect(
        m_model, &QAbstractItemModel::modelReset, this,
        [this] {
            m_view->sortByColumn(m_model->medianColumn(), Qt::AscendingOrder);
            for (int column = 0; column < m_model->columnCount(); ++column) {
                const int narrowest =
                    column < m_model->medianColumn() ? 0 : fontMetrics().horizontalAdvance("88.88 ms") + 12;
                m_view->setColumnWidth(column,
                                       std::max(narrowest, m_view->horizontalHeader()->sectionSizeHint(column)));
            }
        },
        Qt::QueuedConnection);
}

std::vector<int> ResultsPanel::rows(bool all) const
{
    std::vector<int> found;
    for (int row = 0; all && row < m_model->rowCount(); ++row)
        found.push_back(row);
    for (const QItemSelectionRange& range : all ? QItemSelection() : m_view->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            found.push_back(row);
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

void ResultsPanel::setFilter(const QString& text)
{
    m_filter->setText(text);
}

void ResultsPanel::applyFilter()
{
    m_filterFault.clear();
    try {
        m_model->setFilter(m_selection.run() ? TrialFilter(m_filter->text(), m_selection.run()->index())
                                             : TrialFilter());
    } catch (const InputError& error) {
        m_filterFault = toQt(error.what());
    }
    refresh();
}

void ResultsPanel::refresh()
{
    const QScopedValueRollback guard(m_refreshing, true);
    m_model->show(m_selection.run());
    const std::size_t all = m_selection.run() ? m_selection.run()->index().size() : 0;
    const auto listed = static_cast<std::size_t>(m_model->rowCount());
    m_count->setText(!m_filterFault.isEmpty()
                         ? m_filterFault
                         : (listed < all ? countText(listed) + " of " : "") + countText(all, "result", "results"));
    const auto selected = m_selection.configuration();
    const int row = selected ? m_model->rowOf(*selected) : -1;
    if (row >= 0 && row != m_view->currentIndex().row())
        m_view->setCurrentIndex(m_model->index(row, 0));
}

} // namespace ndtune
