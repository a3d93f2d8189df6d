#include "gui/widgets/factlist.h"

#include "gui/widgets/look.h"

#include <QGridLayout>
#include <QLabel>

namespace ndtune {

FactList::FactList() : m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins({});
    m_grid->setHorizontalSpacing(8);
    m_grid->setVerticalSpacing(2);
    m_grid->setColumnStretch(1, 1);
}

void FactList::setFacts(const Facts& facts)
{
    std::size_t used = 0;
    for (const auto& [name, value] : facts) {
        if (value.isEmpty())
            continue;
        if (used == m_lines.size()) {
            const auto& line = m_lines.emplace_back(plainLabel(), plainLabel({}, true));
            makeQuiet(line.first);
            line.second->setTextInteractionFlags(Qt::TextSelectableByMouse);
            m_grid->addWidget(line.first, static_cast<int>(used), 0, Qt::AlignTop);
            m_grid->addWidget(line.second, static_cast<int>(used), 1);
        }
        m_lines[used].first->setText(name);
        m_lines[used++].second->setText(value);
    }
    for (std::size_t line = 0; line < m_lines.size(); ++line) {
        m_lines[line].first->setVisible(line < used);
        m_lines[line].second->setVisible(line < used);
    }
}

} // namespace ndtune
