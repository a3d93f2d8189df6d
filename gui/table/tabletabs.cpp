#include "gui/table/tabletabs.h"

#include "engine/base/installation.h"
#include "engine/qt/qtext.h"
#include "engine/qt/tablerecovery.h"
#include "engine/table/dialect.h"
#include "engine/table/tablefile.h"
#include "gui/table/tablepage.h"
#include "gui/table/tabletools.h"

#include <QEventLoop>
#include <QFileInfo>
#include <QMessageBox>
#include <QStackedWidget>
#include <QStandardPaths>
#include <QTabBar>

namespace ndtune {

namespace {

void waitForSave(TableDocument& document)
{
    QEventLoop loop;
    QObject::connect(&document, &TableDocument::stateChanged, &loop, &QEventLoop::quit);
    while (document.isSaving() && loop.exec(QEventLoop::ExcludeUserInputEvents) == 0) {
    }
}

} // namespace

TableTabs::TableTabs(QWidget& panel, QString recoveryFolder)
    : m_bar(new QTabBar(&panel)), m_stack(new QStackedWidget(&panel)), m_recoveryFolder(std::move(recoveryFolder))
{
    if (m_recoveryFolder.isEmpty())
        m_recoveryFolder =
            QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/ndtune/unsaved-tables";
    m_bar->setObjectName("tableTabs");
    m_bar->setTabsClosable(true);
    m_bar->setExpanding(false);
    m_bar->setDrawBase(false);
    m_bar->setElideMode(Qt::ElideMiddle);
    connect(m_bar, &QTabBar::currentChanged, this, [this](int index) {
        m_stack->setCurrentIndex(index);
        emit changed();
    });
    connect(m_bar, &QTabBar::tabCloseRequested, this, [this](int index) { close(*pages().at(index)); });
}

TableTabs::~TableTabs()
{
    // Documents need their worker to the last.
    m_bar->disconnect(this);
    qDeleteAll(m_stack->findChildren<TablePage*>());
}

QString TableTabs::shippedFolder()
{
    return QFileInfo(toQt(installedPath("share/ndtune/resources/tables"))).canonicalFilePath();
}

bool TableTabs::isReadOnly(const QString& path)
{
    const QFileInfo file(path);
    return file.exists() && (!file.isWritable() || file.canonicalPath() == shippedFolder());
}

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

void TableTabs::setContext(CheckContext context)
{
    m_context = std::make_shared<const CheckContext>(std::move(context));
    for (TablePage* page : pages())
        page->model().setContext(m_context);
}

TablePage& TableTabs::add(std::unique_ptr<TableDocument> document, bool replacesBlank)
{
    TablePage* blank = replacesBlank && m_stack->count() == 1 ? &current() : nullptr;
    auto* page = new TablePage(std::move(document), m_viewWorker);
    TableDocument* added = &page->document();
    page->model().setContext(m_context);
    connect(page, &TablePage::copyRequested, this, [this, added] { addCopy(*added); });
    connect(added, &TableDocument::stateChanged, this, &TableTabs::updateTitles);
    connect(added, &TableDocument::noted, this,
            [this](const QString& text) { emit message(Finding::Level::Note, text); });
    connect(added, &TableDocument::failed, this,
            [this](const QString& text) { emit message(Finding::Level::Error, text); });
    m_stack->addWidget(page);
    m_bar->setCurrentIndex(m_bar->addTab({}));
    emit pageAdded(page);
    if (blank && blank->document().path().isEmpty() && blank->table().size() == 0 &&
        blank->document().history().redoName().empty() && !blank->document().isModified() &&
        !blank->findChild<QDialog*>())
        remove(*blank);
    updateTitles();
    return *page;
}

void TableTabs::addNew(Dialect dialect)
{
    const QString name = ++m_untitled == 1 ? tr("untitled") : tr("untitled %1").arg(m_untitled);
    add(std::make_unique<TableDocument>(m_fileWorker, Table(dialect), TableDocument::Origin{.name = name},
                                        TableRecovery::create(m_recoveryFolder)),
        false);
}

void TableTabs::addCopy(const TableDocument& document)
{
    const TableDocument::Origin origin{.name = tr("%1 copy").arg(QFileInfo(document.name()).completeBaseName()),
                                       .unsaved = true};
    add(std::make_unique<TableDocument>(m_fileWorker, *document.table(), origin,
                                        TableRecovery::create(m_recoveryFolder)),
        false);
}

bool TableTabs::raise(const QString& path)
{
    for (TablePage* page : pages()) {
        if (!page->document().path().isEmpty() && QFileInfo::exists(path) &&
            QFileInfo(page->document().path()) == QFileInfo(path)) {
            m_bar->setCurrentIndex(m_stack->indexOf(page));
            emit opened(page->document().path());
            return true;
        }
    }
    return false;
}

void TableTabs::open(const QString& givenPath)
{
    const QString path = QFileInfo(givenPath).absoluteFilePath();
    if (raise(path))
        return;
    const auto show = [this, path](OpenedTable read) {
        if (raise(path))
            return;
        const QFileInfo file(path);
        const TableDocument::Origin origin{.path = path, .stamp = read.stamp, .readOnly = isReadOnly(path)};
        TablePage& page = add(std::make_unique<TableDocument>(m_fileWorker, std::move(read.table), origin,
                                                              TableRecovery::create(m_recoveryFolder)),
                              true);
        QStringList warnings;
        for (const auto& warning : read.warnings)
            warnings << toQt(warning).mid(path.size() - file.fileName().size());
        if (warnings.size() > 1)
            warnings[0] += tr(" (and %1 more)").arg(warnings.size() - 1);
        TableNotice notice{Finding::Level::Warning, warnings.join('\n')};
        if (!origin.readOnly && page.table().dialect() != Dialect::Json)
            notice.choices.push_back({tr("Repair"), [&page] { convertPage(page, page.table().dialect()); }});
        page.post(notice);
        emit opened(path);
    };
    m_fileWorker.run(
        this, [file = path.toStdString()] { return openTable(file); }, show,
        [this](const QString& cause) { emit message(Finding::Level::Error, cause); });
}

void TableTabs::recover()
{
    for (const auto& recovery : TableRecovery::claimOrphans(m_recoveryFolder)) {
        const auto show = [this, recovery](TableRecovery::Content content) {
            const TableDocument::Origin origin{toQt(content.path), tr("recovered"), content.stamp, false, true};
            for (TablePage* page : pages()) {
                if (!origin.path.isEmpty() && page->document().path() == origin.path && !page->document().isModified())
                    close(*page);
            }
            TablePage& page =
                add(std::make_unique<TableDocument>(m_fileWorker, std::move(content.table), origin, recovery), true);
            emit message(Finding::Level::Warning,
                         tr("Recovered unsaved edits in the table '%1'. Save it to keep them, or close it.")
                             .arg(page.document().name()));
        };
        m_fileWorker.run(
            this, [recovery] { return recovery->read(); }, show,
            [this, recovery](const QString& cause) {
                emit message(Finding::Level::Error, tr("Unsaved edits could not be recovered: %1. They are kept in %2.")
                                                        .arg(cause, recovery->setAside()));
            });
    }
}

void TableTabs::close(TablePage& page)
{
    if (!confirmClosing({&page}))
        return;
    if (m_stack->count() == 1)
        addNew(Dialect::Json);
    remove(page);
}

void TableTabs::remove(TablePage& page)
{
    const int index = m_stack->indexOf(&page);
    page.document().disconnect(this);
    m_stack->removeWidget(&page);
    m_bar->removeTab(index);
    m_stack->setCurrentIndex(m_bar->currentIndex());
    page.deleteLater();
    updateTitles();
}

bool TableTabs::confirmClosing(const std::vector<TablePage*>& closing)
{
    // Files may open, and replace a blank page, while a question waits.
    const std::vector<QPointer<TablePage>> pages(closing.begin(), closing.end());
    for (const auto& page : pages) {
        if (!page)
            continue;
        TableDocument& document = page->document();
        page->grid().finishTyping();
        if (!document.isModified())
            continue;
        waitForSave(document);
        if (!document.isModified())
            continue;
        m_bar->setCurrentIndex(m_stack->indexOf(page));
        QMessageBox box(QMessageBox::Warning, tr("Unsaved Table"), tr("Save the changes to '%1'?").arg(document.name()),
                        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_stack);
        box.setTextFormat(Qt::PlainText);
        const int answer = box.exec();
        if (answer == QMessageBox::Discard)
            continue;
        if (answer != QMessageBox::Save || !saveTablePage(*page, false))
            return false;
        waitForSave(document);
        if (document.isModified())
            return false;
    }
    for (const auto& page : pages) {
        if (page)
            page->document().discardRecovery();
    }
    return true;
}

void TableTabs::updateTitles()
{
    for (TablePage* page : pages()) {
        const TableDocument& document = page->document();
        const int index = m_stack->indexOf(page);
        m_bar->setTabText(index, document.name().replace('&', "&&") + (document.isModified() ? "*" : ""));
        m_bar->setTabToolTip(index, literalHtml((document.path().isEmpty() ? tr("Not saved yet") : document.path()) +
                                                '\n' + toQt(dialectTitle(page->table().dialect()))));
    }
    emit changed();
}

} // namespace ndtune
