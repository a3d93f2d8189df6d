#pragma once

#include "engine/table/edits.h"
#include "gui/model/tabledocument.h"
#include "gui/table/noticebar.h"
#include "gui/table/tablegrid.h"

#include <QString>
#include <QWidget>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace ndtune {

/// One tab: a document, its grid, and the edits that act on the selection. What goes wrong shows as a notice.
class TablePage : public QWidget {
    Q_OBJECT

public:
    explicit TablePage(TableDocument& document);

    TableDocument& document() const { return *m_document; }
    const Table& table() const { return *m_document->table(); }
    TableModel& model() const { return *m_model; }
    TableGrid& grid() const { return *m_grid; }
    void post(const Message& notice) { m_notices->post(notice); }
    /// It stands until it is replaced by an empty one.
    void setComparison(const Message& notice);
    void postError(const QString& cause) { post({Finding::Level::Error, cause}); }

    /// Applies the patch that `make` gives as one step of undo. False where it throws Error.
    bool edit(const QString& name, const std::function<TablePatch()>& make);
    struct PreparedEdit {
        TablePatch patch;
        QString report;
    };
    /// Makes the patch on the worker, and applies it unless the table has changed since `table` was taken.
    void editOnWorker(const std::shared_ptr<const Table>& table, const QString& name,
                      std::function<PreparedEdit()> prepare);
    /// Selects the rows, clearing a filter that could hide them.
    void reveal(const std::vector<std::size_t>& rows);
    /// Where the rows come by their share of time, selects the first.
    void selectCostliest();
    bool putRows(const std::vector<Row>& rows, const QString& name);

    /// `ending` is the chosen device's, such as "g76_MP12".
    void addRow(const std::string& ending);
    void deleteRows();
    void setCells(const std::vector<std::size_t>& rows, Column column, const QString& text);

signals:
    void copyRequested();

private:
    void updateStandingNotice();
    void selectChange(const TablePatch& patch);

    TableDocument* m_document;
    TableModel* m_model;
    NoticeBar* m_notices;
    TableGrid* m_grid;
    Message m_comparison;
    bool m_editing = false;
};

} // namespace ndtune
