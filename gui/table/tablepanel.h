#pragma once

#include "engine/base/device.h"
#include "engine/table/check.h"
#include "engine/table/table.h"

#include <QWidget>

#include <memory>

class QAction;

namespace ndtune {

/// The tuning table editor: tables in tabs, with their tools. It always has a current table, at first an empty one.
/// Files are read and written on a thread of its own, so it works during a search.
class TablePanel : public QWidget {
    Q_OBJECT

public:
    /// Unsaved edits are kept in `recoveryFolder` against a crash; empty stands for the user's data folder.
    explicit TablePanel(QWidget* parent = nullptr, const QString& recoveryFolder = {});
    ~TablePanel() override;

    /// Returns at once. The table appears in a tab, or `message` says why not. An open file's tab is raised.
    void openFile(const QString& path);
    void newTable(Dialect dialect = Dialect::Json);
    /// The files of the open tabs, to open again next time.
    QStringList files() const;
    /// Empty where the current table has never been saved.
    QString currentFile() const;
    /// Brings back the unsaved tables of a run that crashed, and says so. Call it once `message` is connected.
    void recoverUnsaved();

    /// Puts rows into the current table as one step of undo, and selects them. A read-only table gets a copy first.
    /// Returns false, after a message, where the table cannot hold them.
    bool putRows(const std::vector<Row>& rows);
    /// Selects the current table's row for the key, if it has one.
    void showKey(const QString& key);

    /// The current table as it is now; never null. Later edits do not change it.
    std::shared_ptr<const Table> table() const;

    /// Rows are checked against its limits and driver.
    void setDevice(const std::optional<DeviceInfo>& device);
    /// Rows of these kernels can be shown, re-measured and retuned, and are stale where the source differs.
    void setKnownKernels(const std::vector<KnownKernel>& kernels);

    /// Whether any tab has unsaved edits.
    bool isModified() const;
    /// Asks about each unsaved table, and saves it if told to. False where the user cancels or a save fails.
    bool confirmClose();

    // For the menus, with separators. Save has Ctrl+S; the editing shortcuts act only while the panel has the focus.
    QList<QAction*> fileActions() const;
    QList<QAction*> editActions() const;
    QList<QAction*> toolActions() const;

signals:
    /// table() gives another value.
    void tableChanged();
    void modifiedChanged(bool modified);
    void fileOpened(const QString& path);
    /// Plain text for a banner or the log. Questions about one table are shown inside the panel.
    void message(ndtune::Finding::Level level, const QString& text);

    /// `key` is the row's; splitEnding (engine/table/keyparts.h) gives its config id.
    void showRequested(const QString& key);
    void remeasureRequested(const QString& key);
    void retuneRequested(const QString& key);

private:
    class Implementation;
    std::unique_ptr<Implementation> m_implementation;
};

} // namespace ndtune
