#pragma once

#include "engine/qt/tabledocument.h"
#include "engine/table/edits.h"
#include "gui/table/noticebar.h"
#include "gui/table/tablegrid.h"

namespace ndtune {

/// One tab: a document, its grid, and the edits that act on the selection. What goes wrong shows as a notice.
class TablePage : public QWidget {
    Q_OBJECT

public:
    TablePage(std::unique_ptr<TableDocument> document, TableWorker& viewWorker);
    ~TablePage() override;

    TableDocument& document() const { return *m_document; }
    const Table& table() const { return *m_document->table(); }
    TableModel& model() const { return *m_model; }
    TableGrid& grid() const { return *m_grid; }
    void post(const TableNotice& notice) { m_notices->post(notice); }
    void postError(const QString& cause) { post({Finding::Level::Error, cause}); }

    /// Applies the patch that `make` gives as one step of undo. False where it throws Error.
    bool edit(const QString& name, const std::function<TablePatch()>& make);
    /// Selects the rows, clearing a filter that could hide them.
    void reveal(const std::vector<std::size_t>& rows);
    bool putRows(const std::vector<Row>& rows, const QString& name);

    /// `ending` is the chosen device's, such as "g76_MP12".
    void addRow(const std::string& ending);
    void deleteRows();
    void setCells(const std::vector<std::size_t>& rows, Column column, const QString& text);
    void copy() const;
    void paste();

    /// Goes to the next cell that matches, among the rows that show.
    void findNext(const TextReplacement& replacement);
    void replaceOne(const TextReplacement& replacement);
    void replaceAll(const TextReplacement& replacement);

signals:
    void copyRequested();

private:
    void updateStandingNotice();
    void selectChange(const TablePatch& patch);
    TablePatch patchToPasteCells(const std::string& text) const;

    std::unique_ptr<TableDocument> m_document;
    TableModel* m_model;
    NoticeBar* m_notices;
    TableGrid* m_grid;
    bool m_editing = false;
};

} // namespace ndtune
