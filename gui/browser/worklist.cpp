#include "gui/browser/worklist.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/session/rewritestage.h"
#include "gui/model/tunemarked.h"
#include "gui/widgets/look.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QColor>
#include <QFileInfo>
#include <QFont>
#include <QHeaderView>
#include <QKeySequence>
#include <QLabel>
#include <QLineEdit>
#include <QMap>
#include <QMenu>
#include <QScopedValueRollback>
#include <QTreeWidget>
#include <QTreeWidgetItem>
#include <QTreeWidgetItemIterator>
#include <QVariant>

#include <algorithm>
#include <set>
#include <vector>

namespace ndtune {

namespace {

/// A child has its parent's source and stage. RunRole is a place in the target's runs.
enum WorkRole { SourceRole = Qt::UserRole, StageRole, RunRole };

void setChildCount(QTreeWidgetItem* item, qsizetype count)
{
    while (item->childCount() > count)
        delete item->child(item->childCount() - 1);
    while (item->childCount() < count)
        item->addChild(new QTreeWidgetItem);
}

bool matchesFilter(const TargetDocument& target, const QString& filter)
{
    const QString text = target.name() + " " + target.stages().join(' ') + " " +
                         (target.summary() ? toQt(target.summary()->description) : "");
    return std::ranges::all_of(filter.split(' ', Qt::SkipEmptyParts),
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

} // namespace

WorkList::WorkList(OpenWork& work, Selection& selection, Tuning& tuning, Tables& tables, Devices& devices)
    : m_work(work), m_selection(selection), m_tuning(tuning), m_statuses{tuning, tables, devices},
      m_filter(new QLineEdit), m_tree(new QTreeWidget)
{
    m_filter->setPlaceholderText("Find a kernel (Ctrl+K)");
    m_filter->setAccessibleName("Filter the kernels");
    m_filter->setClearButtonEnabled(true);
    m_tree->setAccessibleName("Kernels");
    m_tree->setColumnCount(2);
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(12);
    m_tree->setUniformRowHeights(true);
    m_tree->setTextElideMode(Qt::ElideRight);
    m_tree->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    m_tree->setMinimumHeight(3 * fontMetrics().height());
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setMinimumSectionSize(4);
    m_tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_tree->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    setLayout(column({heading("My work"), m_filter, m_tree}, 6));
    setFocusProxy(m_filter);
    QLabel* empty = plainLabel("What you open stays here, with its runs, until you close it.", true);
    makeQuiet(empty);
    m_tree->viewport()->setLayout(column({empty, nullptr}, 8));
    connect(m_tree->model(), &QAbstractItemModel::rowsInserted, empty, &QWidget::hide);
    connect(m_tree->model(), &QAbstractItemModel::modelReset, empty,
            [this, empty] { empty->setVisible(m_filter->text().isEmpty()); });

    connect(m_filter, &QLineEdit::textChanged, this, &WorkList::rebuild);
    connect(m_filter, &QLineEdit::returnPressed, this, [this] {
        QTreeWidgetItemIterator first(m_tree, QTreeWidgetItemIterator::Selectable);
        if (!*first)
            return;
        m_tree->setCurrentItem(*first);
        m_tree->setFocus();
        // One that is not open yet clears the filter when it opens.
        if (targetOf(*first))
            m_filter->clear();
        else
            emit m_tree->itemActivated(*first, 0);
    });
    connect(m_tree, &QTreeWidget::currentItemChanged, this, &WorkList::showItem);
    connect(m_tree, &QTreeWidget::itemSelectionChanged, this, &WorkList::markSelected);
    for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
        connect(m_tree, signal, this, [this](const QTreeWidgetItem* item) {
            if (const QString source = item->data(0, SourceRole).toString(); !source.isEmpty() && !targetOf(item))
                m_work.open(source, [this](const TargetPointer&) { m_filter->clear(); });
        });
    }
    connect(m_tree, &QWidget::customContextMenuRequested, this, &WorkList::showMenu);
    m_tree
        ->addAction("Close", QKeySequence::Delete, this,
                    [this] {
                        if (const TargetPointer target = targetOf(m_tree->currentItem()))
                            m_work.close(target);
                    })
        ->setShortcutContext(Qt::WidgetShortcut);

    const auto updateAll = [this] {
        for (const auto& [target, item] : m_items)
            updateTarget(target);
    };
    connect(&work, &OpenWork::listChanged, this, &WorkList::rebuild);
    connect(&work, &OpenWork::targetChanged, this, &WorkList::updateTarget);
    connect(&selection, &Selection::currentChanged, this, &WorkList::followSelection);
    connect(&tables, &Tables::tableChanged, this, updateAll);
    connect(&devices, &Devices::changed, this, updateAll);
}

void WorkList::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        rebuild();
}

TargetPointer WorkList::targetOf(const QTreeWidgetItem* item) const
{
    const TargetPointer target = item ? m_work.find(item->data(0, SourceRole).toString()) : nullptr;
    return m_items.contains(target.get()) ? target : nullptr;
}

void WorkList::rebuild()
{
    {
        const QScopedValueRollback guard(m_updating, true);
        m_items.clear();
        m_tree->clear();
        QMap<QString, QTreeWidgetItem*> groups;
        const auto groupNamed = [&](const QString& name) {
            QTreeWidgetItem*& group = groups[name];
            if (!group) {
                group = new QTreeWidgetItem(m_tree, {QFileInfo(name).fileName()});
                QFont bold = font();
                bold.setBold(true);
                group->setFont(0, bold);
                group->setFlags(Qt::ItemIsEnabled);
                group->setFirstColumnSpanned(true);
                group->setExpanded(true);
            }
            return group;
        };
        for (const TargetPointer& target : m_work.allTargets()) {
            const bool isOpen = std::ranges::count(m_work.targets(), target) > 0;
            if (!matchesFilter(*target, m_filter->text()) || (!isOpen && m_filter->text().isEmpty()))
                continue;
            const QString group = isOpen ? target->origin().capture : "Samples";
            auto* item = group.isEmpty() ? new QTreeWidgetItem(m_tree) : new QTreeWidgetItem(groupNamed(group));
            item->setText(0, target->name());
            item->setData(0, SourceRole, target->source());
            const QString description = target->summary() ? toQt(target->summary()->description) : "";
            item->setToolTip(0, literalHtml((target->source() + "\n" + description).trimmed()));
            if (isOpen) {
                m_items[target.get()] = item;
                updateTarget(target.get());
            }
        }
    }
    followSelection();
}

void WorkList::showLine(QTreeWidgetItem* item, const QString& name, const WorkStatus& status)
{
    const Accents colours = accents(palette());
    const QColor colourOf[] = {colours.quiet, colours.baseline, colours.warning, colours.warning,
                               colours.bad,   colours.good,     colours.quiet,   colours.quiet};
    item->setText(0, name);
    item->setText(1, status.text);
    item->setToolTip(1, literalHtml(status.meaning));
    item->setData(0, Qt::AccessibleDescriptionRole, status.meaning);
    item->setForeground(1, colourOf[static_cast<int>(status.kind)]);
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
}

void WorkList::updateTarget(const TargetDocument* target)
{
    const auto found = m_items.find(target);
    if (found == m_items.end())
        return;
    const QScopedValueRollback guard(m_updating, true);
    QTreeWidgetItem* item = found->second;
    const auto& share = target->origin().share;
    showLine(item, (share ? percentText(*share) + "  " : "") + target->name(), m_statuses.of(*target));
    const QStringList stages = target->stages();
    if (stages.size() <= 1)
        return listRuns(item, *target, stages.value(0));
    setChildCount(item, stages.size());
    for (int place = 0; place < stages.size(); ++place) {
        QTreeWidgetItem* child = item->child(place);
        showLine(child, stages[place], m_statuses.of(*target, stages[place]));
        child->setData(0, SourceRole, target->source());
        child->setData(0, StageRole, stages[place]);
        child->setData(0, RunRole, {});
        listRuns(child, *target, stages[place]);
    }
}

void WorkList::listRuns(QTreeWidgetItem* parent, const TargetDocument& target, const QString& stage)
{
    const std::vector<RunPointer>& runs = target.runs();
    std::vector<std::size_t> places;
    std::set<Size3> sizes;
    for (std::size_t place = runs.size(); place-- > 0;) {
        if (runs[place]->stage() == stage) {
            places.push_back(place);
            sizes.insert(runs[place]->info().rules.gws);
        }
    }
    // A single run of the present settings is what its parent shows.
    if (places.size() == 1 && runs[places[0]] == target.latest(stage))
        places.clear();
    setChildCount(parent, static_cast<qsizetype>(places.size()));
    for (int line = 0; line < parent->childCount(); ++line) {
        const std::size_t place = places[static_cast<std::size_t>(line)];
        const RunDocument& run = *runs[place];
        WorkStatus status = WorkStatuses::of(target, run);
        if (run.hasChoice() && !run.hasChangedOutput())
            status = {WorkStatus::Kind::NoGain, timeText(run.result()->bestMs), "The winner's time"};
        const QString version = target.isEditable() ? QString("v%1  ").arg(target.versionOf(run)) : "";
        QTreeWidgetItem* child = parent->child(line);
        setChildCount(child, 0);
        const QString recipe = run.hasChoice() ? toQt(recipeOf(run.result()->best)) : QString();
        showLine(child,
                 version + (sizes.size() > 1   ? extentText(run.info().rules.gws)
                            : recipe.isEmpty() ? run.origin().label
                                               : recipe),
                 status);
        child->setToolTip(0, literalHtml(run.title()));
        child->setData(0, SourceRole, target.source());
        child->setData(0, StageRole, target.stages().size() > 1 ? stage : QString());
        child->setData(0, RunRole, static_cast<qulonglong>(place));
    }
}

void WorkList::showItem(const QTreeWidgetItem* item)
{
    const TargetPointer target = m_updating ? nullptr : targetOf(item);
    if (!target)
        return;
    const QScopedValueRollback guard(m_updating, true);
    const QVariant run = item->data(0, RunRole);
    m_selection.show(target, item->data(0, StageRole).toString());
    if (run.isValid())
        m_selection.showRun(target->runs().at(run.toULongLong()));
}

void WorkList::markSelected()
{
    std::vector<Selection::Marked> marked;
    for (QTreeWidgetItemIterator each(m_tree, QTreeWidgetItemIterator::Selected); *each; ++each) {
        const TargetPointer target = targetOf(*each);
        if (!target || m_updating)
            continue;
        if (marked.empty() || marked.back().target != target)
            marked.push_back({target, {}});
        const QString stage = (*each)->data(0, StageRole).toString();
        if (!stage.isEmpty() && !m_items[target.get()]->isSelected() && !marked.back().stages.contains(stage))
            marked.back().stages << stage;
    }
    m_selection.mark(std::move(marked));
}

void WorkList::followSelection()
{
    const TargetPointer& target = m_selection.target();
    if (m_updating)
        return;
    const QScopedValueRollback guard(m_updating, true);
    const auto found = m_items.find(target.get());
    if (found == m_items.end())
        return m_tree->setCurrentItem(nullptr);
    QTreeWidgetItem* item = found->second;
    item->setExpanded(true);
    const QTreeWidgetItem* current = m_tree->currentItem();
    // The user's own choice of several, or of a whole pipeline, stays.
    if (targetOf(current) == target && (m_tree->selectedItems().size() > 1 || current == item))
        return;
    if (targetOf(current) == target && target->stages().size() > 1)
        item = item->child(static_cast<int>(target->stages().indexOf(m_selection.stage())));
    for (int line = 0; item && targetOf(current) == target && line < item->childCount(); ++line) {
        const QVariant run = item->child(line)->data(0, RunRole);
        if (run.isValid() && run.toULongLong() < target->runs().size() &&
            target->runs()[run.toULongLong()] == m_selection.run())
            return m_tree->setCurrentItem(item->child(line));
    }
    m_tree->setCurrentItem(item);
}

void WorkList::showMenu(const QPoint& position)
{
    const TargetPointer target = targetOf(m_tree->itemAt(position));
    if (!target)
        return;
    QMenu menu(this);
    const auto marked = m_selection.marked();
    const QString these = marked.size() > 1 ? QString(" These %1").arg(marked.size()) : "";
    menu.addAction(namedIcon("tune"), "&Tune" + these, this, [this] { tuneMarked(m_selection, m_tuning); })
        ->setEnabled(target->summary() != nullptr);
    menu.addAction("&Stop This One", this, [&] { m_tuning.stop(*target); })->setEnabled(m_tuning.isQueued(*target));
    menu.addAction("&Reload", this, [&] { target->reload(); });
    menu.addAction("&Close" + these, this, [&] {
        for (const auto& each : marked)
            m_work.close(each.target);
    });
    menu.exec(m_tree->viewport()->mapToGlobal(position));
}

} // namespace ndtune
