#include "gui/shell/manualwindow.h"

#include "engine/base/installation.h"
#include "engine/qt/qtext.h"
#include "gui/shell/look.h"

#include <QBoxLayout>
#include <QDir>
#include <QLineEdit>
#include <QListWidget>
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

class PageBrowser : public QTextBrowser {
protected:
    /// Markdown cannot give a picture a width, so wide ones are made to fit here.
    QVariant loadResource(int type, const QUrl& name) override
    {
        const QVariant found = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource)
            return found;
        const QImage image = QImage::fromData(found.toByteArray());
        return image.width() > 760 ? image.scaledToWidth(760, Qt::SmoothTransformation) : image;
    }

    void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override
    {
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
        for (QTextBlock block = document()->begin().next(); block.isValid(); block = block.next()) {
            QTextBlockFormat format = block.blockFormat();
            if (format.headingLevel() > 0) {
                format.setTopMargin(16);
                QTextCursor(block).setBlockFormat(format);
            }
        }
    }
};

} // namespace

ManualWindow::ManualWindow(QWidget* parent) : QDialog(parent), m_browser(new PageBrowser)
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
    QStringList names = manualFolder().entryList({"*.md"}, QDir::Files, QDir::Name);
    std::ranges::stable_sort(names, {}, [](const QString& name) {
        return name == "index.md" ? 0 : name == "tour.md" ? 1 : name.startsWith("bench") ? 3 : 2;
    });
    for (const QString& name : names) {
        QFile file(manualFolder().filePath(name));
        const QString text = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        auto* item = new QListWidgetItem(text.section('\n', 0, 0).remove('#').remove('`').trimmed(), pages);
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
    connect(search, &QLineEdit::returnPressed, this, [this, search] { m_browser->find(search->text()); });
    new QShortcut(QKeySequence::Back, m_browser, m_browser, &QTextBrowser::backward);
}

void ManualWindow::showPage(const QString& page)
{
    show();
    m_browser->setSource(QUrl::fromLocalFile(manualFolder().filePath(manualFolder().exists(page) ? page : "tour.md")),
                         QTextDocument::MarkdownResource);
    raise();
}

} // namespace ndtune
