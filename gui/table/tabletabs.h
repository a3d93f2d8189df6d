#pragma once

#include "engine/qt/tableworker.h"
#include "engine/table/check.h"

#include <QWidget>

class QStackedWidget;
class QTabBar;

namespace ndtune {

class TableDocument;
class TablePage;

/// The open tables, of which there is always one at least: opening, closing and recovering them.
class TableTabs : public QObject {
    Q_OBJECT

public:
    /// The two widgets become children of `panel`, which places them.
    TableTabs(QWidget& panel, QString recoveryFolder);
    ~TableTabs() override;

    static QString shippedFolder();
    /// Whether the file is there and is not to be changed.
    static bool isReadOnly(const QString& path);

    QTabBar* bar() const { return m_bar; }
    QStackedWidget* stack() const { return m_stack; }
    TablePage& current() const;
    std::vector<TablePage*> pages() const;

    const CheckContext& context() const { return *m_context; }
    void setContext(CheckContext context);

    void open(const QString& path);
    void addNew(Dialect dialect);
    void addCopy(const TableDocument& document);
    void recover();

    void close(TablePage& page);
    /// Asks about those that are unsaved. True where all may go.
    bool confirmClosing(const std::vector<TablePage*>& pages);

signals:
    /// Another page is current, or something about it is.
    void changed();
    void pageAdded(ndtune::TablePage* page);
    void opened(const QString& path);
    void message(ndtune::Finding::Level level, const QString& text);

private:
    TablePage& add(std::unique_ptr<TableDocument> document, bool replacesBlank);
    bool raise(const QString& path);
    void remove(TablePage& page);
    void updateTitles();

    QTabBar* m_bar;
    QStackedWidget* m_stack;
    QString m_recoveryFolder;
    std::shared_ptr<const CheckContext> m_context = std::make_shared<const CheckContext>();
    int m_untitled = 0;
    // Two, so that a filter does not wait for a save.
    TableWorker m_fileWorker;
    TableWorker m_viewWorker;
};

} // namespace ndtune
