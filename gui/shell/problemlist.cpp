#include "gui/shell/problemlist.h"

#include "engine/qt/openfile.h"
#include "engine/qt/qtext.h"
#include "engine/table/shownkey.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QVariant>
#include <QVariantList>

#include <stop_token>

namespace ndtune {

namespace {

constexpr int maxListedProblems = 500;
enum ProblemRole { PlaceRole = Qt::UserRole, TableRowRole };

} // namespace

ProblemList::ProblemList(Messages& messages, Tables& tables) : m_messages(messages), m_tables(tables)
{
    setAccessibleName("Problems");
    setColumnCount(2);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated})
        connect(this, signal, this, &ProblemList::goTo);
    connect(&messages, &Messages::diagnosisChanged, this, [this] {
        list();
        if (topLevelItemCount() > 0 && topLevelItem(0)->data(0, PlaceRole).isValid())
            goTo(topLevelItem(0));
    });
    connect(&tables, &Tables::tableChanged, this, &ProblemList::checkTable);
    connect(&tables, &Tables::contextChanged, this, &ProblemList::checkTable);
}

void ProblemList::goTo(const QTreeWidgetItem* item)
{
    if (const QVariantList place = item->data(0, PlaceRole).toList(); !place.isEmpty())
        emit placeRequested(place[0].toString(), place[1].toInt(), place[2].toInt());
    else if (const QVariant row = item->data(0, TableRowRole); row.isValid())
        emit rowRequested(row.toULongLong());
}

void ProblemList::checkTable()
{
    const auto check = [table = m_tables.table(),
                        context = m_tables.contextOf(m_tables.current())](const std::stop_token& stop) {
        std::vector<RowProblem> found;
        for (std::size_t row = 0; row < table->size() && found.size() < maxListedProblems && !stop.stop_requested();
             ++row) {
            const auto findings = checkRow(*table, row, *context);
            if (!findings.empty() && findings[0].level != Finding::Level::Note)
                found.push_back(
                    {row, toQt(shownKey(table->row(row).key, table->row(row).device)), toQt(findings[0].message)});
        }
        return found;
    };
    const auto take = [this](std::vector<RowProblem> found) {
        const bool same = found.empty() && m_rowProblems.empty();
        m_rowProblems = std::move(found);
        if (!same)
            list();
    };
    m_check = m_tables.jobs().run(Worker::Analysis, check, take, {});
}

void ProblemList::list()
{
    clear();
    const auto add = [this](const QString& place, const QString& text) {
        auto* item = new QTreeWidgetItem(this, {place, text});
        item->setForeground(0, palette().link());
        item->setToolTip(1, literalHtml(text));
        return item;
    };
    const QString& diagnosis = m_messages.diagnosis();
    const std::vector<Diagnostic> places = findDiagnostics(diagnosis.toStdString());
    for (const Diagnostic& place : places)
        add(QFileInfo(toQt(place.file)).fileName() + ":" + QString::number(place.line), toQt(place.message))
            ->setData(0, PlaceRole, QVariantList{toQt(place.file), place.line, place.column});
    if (places.empty()) {
        for (const QString& line : diagnosis.split('\n', Qt::SkipEmptyParts).mid(0, maxListedProblems))
            add({}, line);
    }
    for (const RowProblem& problem : m_rowProblems)
        add(m_tables.current().name() + ": " + problem.key.left(60), problem.text)
            ->setData(0, TableRowRole, static_cast<qulonglong>(problem.row));
    emit listed(topLevelItemCount());
}

} // namespace ndtune
