#pragma once

#include <QString>
#include <QWidget>

#include <utility>
#include <vector>

class QGridLayout;
class QLabel;

namespace ndtune {

/// Names with their values, as plain text that can be selected.
class FactList : public QWidget {
public:
    using Facts = std::vector<std::pair<QString, QString>>;

    FactList();

    /// Facts with an empty value are left out.
    void setFacts(const Facts& facts);

private:
    QGridLayout* m_grid;
    std::vector<std::pair<QLabel*, QLabel*>> m_lines;
};

} // namespace ndtune
