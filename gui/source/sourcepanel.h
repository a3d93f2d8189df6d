#pragma once

#include "engine/qt/jobs.h"
#include "gui/model/explanations.h"
#include "gui/model/messages.h"
#include "gui/model/selection.h"
#include "gui/widgets/panel.h"

#include <QAction>
#include <QEvent>
#include <QList>
#include <QMap>
#include <QString>
#include <QStringList>

#include <functional>
#include <string>

class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace ndtune {

class CodeEditor;
class FindBar;

/// The current target's files in editors. Unsaved edits stay while other targets are shown.
class SourcePanel : public Panel {
    Q_OBJECT

public:
    SourcePanel(Selection& selection, Jobs& jobs, Messages& messages, Explanations& explanations);

    void refresh() override;
    /// `file` may be only the end of a path, as compilers print it. Line 0 moves nothing.
    /// Returns whether it is one of the target's files.
    bool showPlace(const QString& file, int line, int column);
    QStringList modifiedFiles() const;
    /// `then` runs once every file is written.
    void saveAll(const std::function<void()>& then = {});
    CodeEditor* editor() const;
    /// For the Edit menu.
    const QList<QAction*>& editActions() const { return m_editActions; }

signals:
    void modifiedChanged();

protected:
    bool event(QEvent* event) override;

private:
    struct File {
        CodeEditor* editor = nullptr;
        std::string onDisk; ///< the bytes as last read or written
        bool loaded = false;
    };

    QStringList targetFiles() const;
    void showFile(const QString& path, int line = 0, int column = 0);
    void save(const QString& path, const std::function<void()>& then);
    /// Another program has written `theirs` into a file that is edited here.
    void askWhichToKeep(const QString& path, const std::string& theirs, const std::function<void()>& then);
    void addEditActions(FindBar* find);
    void updateSaveButton();
    void markFindings();

    Jobs& m_jobs;
    Messages& m_messages;
    Explanations& m_explanations;
    QComboBox* m_choice;
    QLabel* m_memory;
    QPushButton* m_save;
    QStackedWidget* m_editors;
    QList<QAction*> m_editActions;
    QMap<QString, File> m_files;
    QStringList m_listed;
    std::string m_fingerprint;
};

} // namespace ndtune
