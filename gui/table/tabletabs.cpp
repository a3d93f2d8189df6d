#include "gui/table/tabletabs.h"

#include "engine/qt/qtext.h"
#include "engine/table/format.h"
#include "gui/table/tablepage.h"
#include "gui/table/tabletools.h"
#include "gui/widgets/look.h"

#include <QMessageBox>
#include <QSignalBlocker>
#include <QStackedWidget>
#include <QTabBar>
#include <QTimer>

namespace ndtune {

namespace {

/// From the event loop, because `then` may open a dialog.
void afterSave(TableDocument& document, QObject* receiver, const std::function<void()>& then)
{
    auto* waiter = new QObject(receiver);
    QObject::connect(&document, &TableDocument::stateChanged, waiter, [&document, receiver, waiter, then] {
        if (document.isSaving())
            return;
        document.disconnect(waiter);
        waiter->deleteLater();
        QTimer::singleShot(0, receiver, then);
    });
}

} // namespace

TableTabs::TableTabs(Tables& tables, QWidget& panel)
    : m_tables(tables), m_bar(new QTabBar(&panel)), m_stack(new QStackedWidget(&panel))
{
    m_bar->setObjectName("tableTabs");
    m_bar->setTabsClosable(true);
    m_bar->setAccessibleName(tr("Open tables"));
    m_bar->setExpanding(false);
    m_bar->setDrawBase(false);
    m_bar->setElideMode(Qt::ElideMiddle);
    for (TableDocument* document : tables.documents())
        add(document);
    follow();
    connect(m_bar, &QTabBar::currentChanged, this,
            [this](int index) { m_tables.setCurrent(pages().at(static_cast<std::size_t>(index))->document()); });
    connect(m_bar, &QTabBar::tabCloseRequested, this,
            [this](int index) { close(*pages().at(static_cast<std::size_t>(index))); });
    connect(&tables, &Tables::added, this, &TableTabs::add);
    connect(&tables, &Tables::removed, this, &TableTabs::remove);
    connect(&tables, &Tables::changed, this, &TableTabs::follow);
    connect(&tables, &Tables::contextChanged, this, [this] {
        for (TablePage* page : pages())
            page->model().setContext(m_tables.contextOf(page->document()));
    });
}

TableTabs::~TableTabs() = default;

TablePage& TableTabs::current() const
{
    return *static_cast<TablePage*>(m_stack->currentWidget());
}

std::vector<TablePage*> TableTabs::pages() const
{
    std::vector<TablePage*> pages;
    for (int index = 0; index < m_stack->count(); ++index)
        pages.push_back(static_cast<TablePage*>(m_stack->widget(index)));
    return pages;
}

void TableTabs::add(TableDocument* document)
{
    auto* page = new TablePage(*document);
    page->model().setContext(m_tables.contextOf(page->document()));
    page->selectCostliest();
    connect(page, &TablePage::copyRequested, this, [this, document] { m_tables.addCopy(*document); });
    const QSignalBlocker blocker(m_bar);
    m_stack->addWidget(page);
    m_bar->addTab({});

    QStringList warnings;
    for (const auto& warning : document->warnings())
        warnings << toQt(warning).mid(document->path().size() - document->name().size());
    if (warnings.size() > 1)
        warnings[0] += tr(" (and %1 more)").arg(warnings.size() - 1);
    Message notice{Finding::Level::Warning, warnings.join('\n')};
    if (!document->isReadOnly() && !page->table().format().holds(Field::Device))
        notice.choices.push_back({tr("Repair"), [page] { convertPage(*page, page->table().format()); }});
    page->post(notice);
    emit pageAdded(page);
}

void TableTabs::remove(const TableDocument* document)
{
    const QSignalBlocker blocker(m_bar);
    for (TablePage* page : pages()) {
        if (&page->document() != document)
            continue;
        m_bar->removeTab(m_stack->indexOf(page));
        m_stack->removeWidget(page);
        page->deleteLater();
    }
}

void TableTabs::follow()
{
    const QSignalBlocker blocker(m_bar);
    for (TablePage* page : pages()) {
        const TableDocument& document = page->document();
        const int index = m_stack->indexOf(page);
        m_bar->setTabText(index, menuText(document.name()) + (document.isModified() ? "*" : ""));
        m_bar->setTabToolTip(index, literalHtml((document.path().isEmpty() ? tr("Not saved yet") : document.path()) +
                                                '\n' + toQt(page->table().format().title)));
        if (&document == &m_tables.current()) {
            m_bar->setCurrentIndex(index);
            m_stack->setCurrentIndex(index);
        }
    }
    emit changed();
}

void TableTabs::close(TablePage& page)
{
    confirmClosing({&page}, [this, closing = QPointer(&page)] {
        if (closing)
            m_tables.close(closing->document());
    });
}

void TableTabs::confirmClosing(const std::vector<TablePage*>& closing, const std::function<void()>& then)
{
    // Files may open, and replace a blank page, while a question waits.
    const QList<QPointer<TablePage>> pages(closing.begin(), closing.end());
    askAbout(pages, [pages, then] {
        for (const auto& page : pages) {
            if (page)
                page->document().discardRecovery();
        }
        then();
    });
}

void TableTabs::askAbout(QList<QPointer<TablePage>> pages, const std::function<void()>& then)
{
    for (; !pages.isEmpty(); pages.removeFirst()) {
        const QPointer<TablePage> page = pages.first();
        if (page)
            page->grid().finishTyping();
        if (!page || !page->document().isModified())
            continue;
        TableDocument& document = page->document();
        if (document.isSaving())
            return afterSave(document, this, [this, pages, then] { askAbout(pages, then); });
        m_tables.setCurrent(document);
        QMessageBox box(QMessageBox::Warning, tr("Unsaved Table"), tr("Save the changes to '%1'?").arg(document.name()),
                        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_stack);
        box.setTextFormat(Qt::PlainText);
        const int answer = box.exec();
        if (answer == QMessageBox::Discard)
            continue;
        if (answer == QMessageBox::Save && saveTablePage(*page, false)) {
            afterSave(document, this, [this, page, pages, then] {
                if (page && !page->document().isModified())
                    askAbout(pages, then);
            });
        }
        return;
    }
    then();
}

} // namespace ndtune
