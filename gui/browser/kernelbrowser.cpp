#include "gui/browser/kernelbrowser.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/table/key.h"
#include "engine/table/table.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"

#include <QBoxLayout>
#include <QEvent>
#include <QFileInfo>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QTreeWidget>

namespace ndtune {
namespace {

enum ItemRole { SourceRole = Qt::UserRole, StageRole, SearchTextRole };

} // namespace

KernelBrowser::KernelBrowser(Workbench& workbench)
    : m_workbench(workbench), m_filter(new QLineEdit), m_tree(new QTreeWidget)
{
    m_filter->setPlaceholderText("Filter (Ctrl+K)");
    m_filter->setAccessibleName("Filter the kernels");
    m_filter->setClearButtonEnabled(true);
    m_tree->setAccessibleName("Kernels");
    m_tree->setColumnCount(2);
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(12);
    m_tree->setUniformRowHeights(true);
    m_tree->setTextElideMode(Qt::ElideMiddle);
    m_tree->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setMinimumSectionSize(4);
    m_tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_tree->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    setLayout(column({m_filter, m_tree}, 2));
    setFocusProxy(m_filter);

    connect(m_filter, &QLineEdit::textChanged, this, &KernelBrowser::applyFilter);
    connect(m_filter, &QLineEdit::returnPressed, this, [this] {
        QTreeWidgetItemIterator first(m_tree, QTreeWidgetItemIterator::NotHidden | QTreeWidgetItemIterator::Selectable);
        if (!*first)
            return;
        m_tree->setCurrentItem(*first);
        m_tree->setFocus();
        emit m_tree->itemActivated(*first, 0);
    });
    connect(m_tree, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        const EntryPointer entry = entryOf(item);
        if (m_updating || !entry)
            return;
        const QScopedValueRollback guard(m_updating, true);
        m_workbench.show(entry, item->data(0, StageRole).toString());
    });
    // A recent file is read only when it is asked for.
    for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
        connect(m_tree, signal, this, [this](const QTreeWidgetItem* item) {
            if (item->parent() && !entryOf(item))
                m_workbench.open(item->data(0, SourceRole).toString());
        });
    }
    connect(m_tree, &QWidget::customContextMenuRequested, this, &KernelBrowser::showMenu);
    connect(&workbench, &Workbench::entriesChanged, this, &KernelBrowser::rebuild);
    connect(&workbench, &Workbench::currentChanged, this, &KernelBrowser::followCurrent);
    connect(&workbench, &Workbench::entryChanged, this, [this](const Entry* entry) {
        if (m_items.contains(entry))
            updateItem(m_items[entry], *entry);
    });
    for (const auto signal : {&Workbench::tableChanged, &Workbench::devicesChanged}) {
        connect(&workbench, signal, this, [this] {
            for (const auto& [entry, item] : m_items)
                updateItem(item, *entry);
        });
    }
}

void KernelBrowser::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        rebuild();
}

EntryPointer KernelBrowser::entryOf(const QTreeWidgetItem* item) const
{
    const auto& entries = m_workbench.entries();
    const auto found =
        item ? std::ranges::find(entries, item->data(0, SourceRole).toString(), &Entry::source) : entries.end();
    return found == entries.end() ? nullptr : *found;
}

void KernelBrowser::rebuild()
{
    {
        const QScopedValueRollback guard(m_updating, true);
        m_items.clear();
        m_tree->clear();
        QMap<QString, QTreeWidgetItem*> groups;
        const auto groupNamed = [&](const QString& name, bool first) {
            QTreeWidgetItem*& group = groups[name];
            if (!group) {
                group = new QTreeWidgetItem({name});
                m_tree->insertTopLevelItem(first ? 0 : m_tree->topLevelItemCount(), group);
                QFont bold = font();
                bold.setBold(true);
                group->setFont(0, bold);
                group->setFlags(Qt::ItemIsEnabled);
                group->setFirstColumnSpanned(true);
                group->setExpanded(true);
            }
            return group;
        };
        std::vector<EntryPointer> entries = m_workbench.entries();
        std::ranges::stable_sort(entries, std::greater(),
                                 [](const EntryPointer& entry) { return entry->share.value_or(-1); });
        for (const EntryPointer& entry : entries) {
            const bool usersOwn = entry->group == "My files" || entry->group.startsWith("Capture");
            updateItem(m_items[entry.get()] = new QTreeWidgetItem(groupNamed(entry->group, usersOwn)), *entry);
        }
        for (const QString& path : m_workbench.recentFiles()) {
            if (std::ranges::count(entries, path, &Entry::source) ||
                groups.contains("Capture: " + QFileInfo(path).fileName()))
                continue;
            auto* item = new QTreeWidgetItem(groupNamed("Recent", false), {QFileInfo(path).fileName()});
            item->setData(0, SourceRole, path);
            item->setData(0, SearchTextRole, path);
            item->setToolTip(0, literalHtml(path));
        }
    }
    applyFilter();
    followCurrent();
}

void KernelBrowser::updateItem(QTreeWidgetItem* item, const Entry& entry)
{
    const QScopedValueRollback guard(m_updating, true);
    const auto show = [&](QTreeWidgetItem* line, const QString& name, const State& state) {
        line->setText(0, name);
        line->setData(0, SourceRole, entry.source);
        line->setText(1, state.text);
        line->setToolTip(1, literalHtml(state.meaning));
        line->setData(0, Qt::AccessibleDescriptionRole, state.meaning);
        line->setForeground(1, state.colour.isValid() ? state.colour : accents(palette()).quiet);
        line->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    };
    const QString description = entry.state ? toQt(entry.state->summary.description) : "";
    const QString share =
        entry.share ? QString("%1%  ").arg(*entry.share * 100, 0, 'f', *entry.share < 0.0995 ? 1 : 0) : "";
    const QStringList stages = entry.stages();
    show(item, share + entry.name, entryState(entry));
    item->setToolTip(0, literalHtml((entry.source + "\n" + description).trimmed()));
    item->setData(0, SearchTextRole, entry.name + " " + description + " " + stages.join(' '));

    const int wanted = stages.size() > 1 ? static_cast<int>(stages.size()) : 0;
    while (item->childCount() > wanted)
        delete item->child(item->childCount() - 1);
    for (int place = 0; place < wanted; ++place) {
        QTreeWidgetItem* child = place < item->childCount() ? item->child(place) : new QTreeWidgetItem(item);
        show(child, stages[place], stageState(entry, stages[place]));
        child->setData(0, StageRole, stages[place]);
    }
}

KernelBrowser::State KernelBrowser::stageState(const Entry& entry, const QString& stage) const
{
    const Accents colours = accents(palette());
    const State stale{"stale", "The source has changed since it was tuned", colours.warning};
    if (const RunPointer run = entry.latest(stage, true)) {
        if (run->state == RunRecord::State::Running)
            return {"tuning", "Being tuned now", colours.baseline};
        if (entry.isStale(*run))
            return stale;
        if (run->isInterrupted())
            return {"partial", "Measured in part", colours.warning};
        if (run->result()->verdict == Verdict::Failed)
            return {"failed", toQt(run->result()->failure).left(300), colours.bad};
        if (run->result()->verdict == Verdict::Faster)
            return {ratioText(run->result()->speedup), "The confirmed speed-up", colours.good};
        return {"no gain", "Nothing was measurably faster than the baseline"};
    }
    const auto& device = m_workbench.device();
    if (entry.isProblem() && device && m_workbench.table()) {
        for (const auto& described : entry.state->summary.stages) {
            const Row* row =
                toQt(described.name) != stage
                    ? nullptr
                    : m_workbench.table()->find(tableKey(described.configId, *device, m_workbench.options().aclRelease),
                                                device->name);
            if (row && !row->sourceHash.empty() && row->parameters.empty() && row->sourceHash != described.sourceHash)
                return stale;
            if (row)
                return {row->timeMs > 0 && row->baselineMs > row->timeMs ? ratioText(row->baselineMs / row->timeMs)
                                                                         : "in table",
                        "The table has a row for it: " + toQt(toString(row->lws))};
        }
    }
    return {"", "Not tuned"};
}

KernelBrowser::State KernelBrowser::entryState(const Entry& entry) const
{
    const Accents colours = accents(palette());
    if (entry.tuneJob) {
        const bool live = std::ranges::count(entry.runs, m_workbench.liveRun()) > 0;
        return {live ? "tuning" : "queued", live ? "Being tuned now" : "Waiting for the device", colours.baseline};
    }
    if (!entry.failure.isEmpty())
        return {"error", entry.failure.left(300), colours.bad};
    const QStringList stages = entry.stages();
    if (stages.size() <= 1)
        return stageState(entry, stages.value(0));
    double before = 0;
    double after = 0;
    int tuned = 0;
    int measured = 0;
    for (const QString& stage : stages) {
        const State state = stageState(entry, stage);
        if (state.text == "stale" || state.text == "failed")
            return state;
        tuned += !state.text.isEmpty();
        if (const RunPointer run = entry.latest(stage, true); run && run->hasChoice()) {
            ++measured;
            before += run->result()->baselineMs;
            after += run->result()->bestMs;
        }
    }
    if (measured == stages.size() && after < before && entry.kind == Entry::Kind::Target)
        return {ratioText(before / after), "The stages' timed launches together", colours.good};
    return {tuned ? QString("%1/%2").arg(tuned).arg(stages.size()) : "",
            QString("%1 of %2 stages tuned").arg(tuned).arg(stages.size())};
}

void KernelBrowser::followCurrent()
{
    const auto found = m_items.find(m_workbench.entry().get());
    if (m_updating || found == m_items.end())
        return;
    const QScopedValueRollback guard(m_updating, true);
    // The user's own choice of several entries stays.
    if (entryOf(m_tree->currentItem()) != m_workbench.entry()) {
        if (found->second->isHidden())
            m_filter->clear();
        m_tree->setCurrentItem(found->second);
    }
    found->second->setExpanded(true);
    const int stage = static_cast<int>(m_workbench.entry()->stages().indexOf(m_workbench.stage()));
    if (m_tree->currentItem() != found->second && m_tree->selectedItems().size() == 1 && found->second->child(stage))
        m_tree->setCurrentItem(found->second->child(stage));
}

void KernelBrowser::applyFilter()
{
    const QStringList words = m_filter->text().split(' ', Qt::SkipEmptyParts);
    for (int place = 0; place < m_tree->topLevelItemCount(); ++place) {
        QTreeWidgetItem* group = m_tree->topLevelItem(place);
        bool any = false;
        for (int child = 0; child < group->childCount(); ++child) {
            const QString text = group->child(child)->data(0, SearchTextRole).toString();
            const bool matches = std::ranges::all_of(
                words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
            group->child(child)->setHidden(!matches);
            for (int stage = 0; stage < group->child(child)->childCount(); ++stage)
                group->child(child)->child(stage)->setHidden(!matches);
            any = any || matches;
        }
        group->setHidden(!any);
    }
    m_tree->scrollTo(m_tree->currentIndex());
}

void KernelBrowser::tuneSelected()
{
    std::vector<std::pair<EntryPointer, QStringList>> queue;
    for (QTreeWidgetItemIterator item(m_tree, QTreeWidgetItemIterator::Selected); *item; ++item) {
        const EntryPointer entry = entryOf(*item);
        const QString stage = (*item)->data(0, StageRole).toString();
        if (!entry || (*item)->parent()->isSelected())
            continue;
        if (queue.empty() || queue.back().first != entry)
            queue.emplace_back(entry, QStringList());
        if (!stage.isEmpty())
            queue.back().second << stage;
    }
    if (queue.empty() && m_workbench.entry())
        queue.emplace_back(m_workbench.entry(), QStringList());
    m_workbench.commitEdits([this, queue] {
        for (const auto& [entry, stages] : queue)
            m_workbench.tune(entry, {.stages = stages});
    });
}

void KernelBrowser::showMenu(const QPoint& position)
{
    const EntryPointer entry = entryOf(m_tree->itemAt(position));
    if (!entry)
        return;
    QMenu menu(this);
    const auto count = m_tree->selectedItems().size();
    menu.addAction(namedIcon("tune"), count > 1 ? QString("&Tune These %1").arg(count) : "&Tune", this,
                   &KernelBrowser::tuneSelected)
        ->setEnabled(entry->state.has_value());
    menu.addAction("&Stop This One", this, [&] { m_workbench.engine().stop(entry->tuneJob); })
        ->setEnabled(entry->tuneJob != 0);
    menu.addAction("&Reload", this, [&] { m_workbench.reload(entry); });
    menu.addAction(std::ranges::any_of(entry->runs, &RunRecord::unsaved) ? "&Close, Discarding Measurements by Hand"
                                                                         : "&Close",
                   this, [&] { m_workbench.close(entry); })
        ->setEnabled(QFileInfo(entry->source).isAbsolute());
    menu.exec(m_tree->viewport()->mapToGlobal(position));
}

} // namespace ndtune
