#include "gui/shell/manualwindow.h"

#include "engine/base/installation.h"
#include "engine/qt/qtext.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QDir>
#include <QDirIterator>
#include <QFile>
#include <QFileInfo>
#include <QIODevice>
#include <QImage>
#include <QKeySequence>
#include <QLineEdit>
#include <QListWidget>
#include <QListWidgetItem>
#include <QRegularExpression>
#include <QShortcut>
#include <QSignalBlocker>
#include <QTextBlock>
#include <QTextBlockFormat>
#include <QTextBrowser>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextFrame>
#include <QTextTable>
#include <QTextTableFormat>
#include <QUrl>
#include <QVariant>

#include <algorithm>

namespace ndtune {
namespace {

QDir manualFolder()
{
    return {QDir::cleanPath(toQt(installedPath("share/ndtune/resources/manual")))};
}

/// Every page and picture, by its path.
QMap<QString, QByteArray> readManual()
{
    QMap<QString, QByteArray> files;
    for (QDirIterator each(manualFolder().path(), QDir::Files, QDirIterator::Subdirectories); each.hasNext();) {
        if (QFile file(each.next()); file.open(QIODevice::ReadOnly))
            files[QDir::cleanPath(file.fileName())] = file.readAll();
    }
    return files;
}

/// What a link calls a heading: "a-c-header".
QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

class PageBrowser : public QTextBrowser {
public:
    explicit PageBrowser(const QMap<QString, QByteArray>& files) : m_files(files) {}

protected:
    /// Markdown cannot give a picture a width, so wide ones are made to fit here.
    QVariant loadResource(int type, const QUrl& name) override
    {
        const QByteArray found = m_files.value(QDir::cleanPath(manualFolder().filePath(name.path())));
        if (type != QTextDocument::ImageResource)
            return found;
        constexpr double widest = 760;
        QImage image = QImage::fromData(found);
        if (const int pixels = qRound(widest * devicePixelRatioF()); image.width() > pixels)
            image = image.scaledToWidth(pixels, Qt::SmoothTransformation);
        image.setDevicePixelRatio(std::max(1.0, image.width() / widest));
        return image;
    }

    void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override
    {
        // Or the page is laid out again for each piece that is read or changed.
        document()->setLayoutEnabled(false);
        QTextBrowser::doSetSource(name, type);
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setBorderCollapse(true);
                format.setBorderBrush(palette().mid());
                format.setCellPadding(4);
                table->setFormat(format);
            }
        }
        QTextBlock target;
        for (QTextBlock block = document()->begin().next(); block.isValid(); block = block.next()) {
            QTextBlockFormat format = block.blockFormat();
            if (format.headingLevel() == 0)
                continue;
            format.setTopMargin(16);
            QTextCursor(block).setBlockFormat(format);
            if (anchorOf(block.text()) == name.fragment())
                target = block;
        }
        document()->setLayoutEnabled(true);
        // Qt gives Markdown's headings no anchors. Coming from the end leaves the heading at the top.
        if (target.isValid()) {
            moveCursor(QTextCursor::End);
            setTextCursor(QTextCursor(target));
        }
    }

private:
    const QMap<QString, QByteArray>& m_files;
};

} // namespace

// A window and no dialog, which could not go behind the workbench.
ManualWindow::ManualWindow(Jobs& jobs, QWidget* parent)
    : QDialog(parent, Qt::Window), m_browser(new PageBrowser(m_files))
{
    setWindowTitle("NDTune Manual");
    resize(1060, 660);
    m_browser->setOpenExternalLinks(true);
    m_browser->setAccessibleName("Page");
    m_browser->document()->setDocumentMargin(14);
    auto* search = new QLineEdit;
    search->setPlaceholderText("Search");
    search->setAccessibleName("Search the manual");
    auto* pages = new QListWidget;
    pages->setAccessibleName("Pages");
    pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    jobs.run(Worker::Files, readManual,
             [this, pages](QMap<QString, QByteArray> files) {
                 m_files = std::move(files);
                 listPages(*pages);
                 showPage(m_wanted);
             },
             {})
        .detach(this);
    auto* side = new QWidget;
    side->setLayout(column({search, pages}));
    side->setFixedWidth(220);
    setLayout(row({side, m_browser}, 6));

    connect(pages, &QListWidget::currentItemChanged, this, [this, search](const QListWidgetItem* item) {
        if (!item)
            return;
        showPage(item->data(Qt::UserRole).toString());
        m_browser->find(search->text());
    });
    connect(m_browser, &QTextBrowser::sourceChanged, this, [pages](const QUrl& source) {
        const QSignalBlocker blocker(pages);
        for (int place = 0; place < pages->count(); ++place) {
            if (pages->item(place)->data(Qt::UserRole) == source.fileName())
                pages->setCurrentRow(place);
        }
    });
    connect(search, &QLineEdit::textChanged, this, [pages](const QString& text) {
        for (int place = 0; place < pages->count(); ++place)
            pages->item(place)->setHidden(
                !pages->item(place)->data(Qt::UserRole + 1).toString().contains(text, Qt::CaseInsensitive));
    });
    connect(search, &QLineEdit::returnPressed, this, [this, search, pages] {
        // On through this page, and then to the next that has the text.
        if (search->text().isEmpty() || m_browser->find(search->text()))
            return;
        m_browser->moveCursor(QTextCursor::Start);
        for (int step = 1; step <= pages->count(); ++step) {
            if (const int place = (pages->currentRow() + step) % pages->count(); !pages->item(place)->isHidden())
                return place == pages->currentRow() ? static_cast<void>(m_browser->find(search->text()))
                                                    : pages->setCurrentRow(place);
        }
    });
    new QShortcut(QKeySequence::Back, m_browser, m_browser, &QTextBrowser::backward);
}

void ManualWindow::listPages(QListWidget& pages) const
{
    QStringList names;
    for (const QString& path : m_files.keys()) {
        if (path.endsWith(".md"))
            names << QFileInfo(path).fileName();
    }
    // In the order in which the index links to them.
    const QString index = m_files.value(manualFolder().filePath("index.md"));
    std::ranges::stable_sort(names, {}, [&](const QString& name) {
        const qsizetype link = index.indexOf("](" + name);
        return name == "index.md" ? -1 : link < 0 ? index.size() : link;
    });
    for (const QString& name : names) {
        const QString text = m_files.value(manualFolder().filePath(name));
        auto* item = new QListWidgetItem(text.section('\n', 0, 0).remove('#').remove('`').trimmed(), &pages);
        item->setToolTip(literalHtml(item->text()));
        item->setData(Qt::UserRole, name);
        item->setData(Qt::UserRole + 1, text);
    }
}

void ManualWindow::showPage(const QString& page)
{
    m_wanted = page;
    show();
    if (!m_files.isEmpty())
        m_browser->setSource(QUrl::fromLocalFile(manualFolder().filePath(page)), QTextDocument::MarkdownResource);
    raise();
    activateWindow();
}

} // namespace ndtune
