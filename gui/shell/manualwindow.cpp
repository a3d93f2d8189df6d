#include "gui/shell/manualwindow.h"

#include "engine/base/installation.h"
#include "engine/qt/qtext.h"
#include "gui/shell/look.h"

#include <QBoxLayout>
#include <QDir>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace ndtune {
namespace {

QDir manualFolder()
{
    return {toQt(installedPath("share/ndtune/resources/manual"))};
}

QString pageText(const QString& name)
{
    QFile file(manualFolder().filePath(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// In the order in which the index links to them.
QStringList pageNames()
{
    QStringList names = manualFolder().entryList({"*.md"}, QDir::Files, QDir::Name);
    const QString index = pageText("index.md");
    std::ranges::stable_sort(names, {}, [&](const QString& name) {
        const qsizetype link = index.indexOf("](" + name);
        return name == "index.md" ? -1 : link < 0 ? index.size() : link;
    });
    return names;
}

/// What a link calls a heading: "a-c-header".
QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

class PageBrowser : public QTextBrowser {
protected:
    /// Markdown cannot give a picture a width, so wide ones are made to fit here.
    QVariant loadResource(int type, const QUrl& name) override
    {
        const QVariant found = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource)
            return found;
        constexpr double widest = 760;
        QImage image = QImage::fromData(found.toByteArray());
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
};

} // namespace

// A window and no dialog, which could not go behind the workbench.
ManualWindow::ManualWindow(QWidget* parent) : QDialog(parent, Qt::Window), m_browser(new PageBrowser)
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
    const QStringList names = pageNames();
    for (const QString& name : names) {
        const QString text = pageText(name);
        auto* item = new QListWidgetItem(text.section('\n', 0, 0).remove('#').remove('`').trimmed(), pages);
        item->setToolTip(literalHtml(item->text()));
        item->setData(Qt::UserRole, name);
        item->setData(Qt::UserRole + 1, text);
    }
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
    connect(m_browser, &QTextBrowser::sourceChanged, this, [pages, names](const QUrl& source) {
        const QSignalBlocker blocker(pages);
        pages->setCurrentRow(static_cast<int>(names.indexOf(source.fileName())));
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

void ManualWindow::showPage(const QString& page)
{
    show();
    m_browser->setSource(QUrl::fromLocalFile(manualFolder().filePath(manualFolder().exists(page) ? page : "tour.md")),
                         QTextDocument::MarkdownResource);
    raise();
    activateWindow();
}

} // namespace ndtune
