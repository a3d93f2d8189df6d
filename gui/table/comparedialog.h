#pragma once

#include "engine/table/compare.h"

#include <QDialog>

namespace ndtune {

/// Two tables' differing rows side by side. For a merge, the user ticks one side of each.
class CompareDialog : public QDialog {
public:
    struct Side {
        QString name;
        std::shared_ptr<const void> owner; ///< keeps the rows alive
    };

    /// It deletes itself when it is closed.
    CompareDialog(std::vector<RowDifference> differences, Side left, Side right, const QString& summary, bool merging,
                  QWidget* parent);

    bool takesRight(std::size_t difference) const;

private:
    class Model;
    Model* m_model;
};

} // namespace ndtune
