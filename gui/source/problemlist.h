#pragma once

#include <QTreeWidget>

namespace ndtune {

class Workbench;

/// The latest failure, line by line. A line with a place opens it in the editor.
class ProblemList : public QTreeWidget {
public:
    explicit ProblemList(Workbench& workbench);

    /// Returns whether any line names a place.
    bool showFailure(const QString& text);
    void goToFirst();

private:
    Workbench& m_workbench;
};

} // namespace ndtune
