#include "engine/table/history.h"

#include <utility>

namespace ndtune {

TableHistory::TableHistory(Table table) : m_table(std::make_shared<const Table>(std::move(table))) {}

void TableHistory::apply(const TablePatch& patch, std::string name)
{
    if (patch.empty())
        return;
    m_redo.clear();
    m_redo.push_back({patch, std::move(name), ++m_lastState});
    redo();
}

TablePatch TableHistory::step(std::vector<Step>& from, std::vector<Step>& to)
{
    if (from.empty())
        return {};
    Step next = std::move(from.back());
    from.pop_back();
    auto table = std::make_shared<Table>(*m_table);
    to.push_back({table->apply(next.patch), std::move(next.name), std::exchange(m_state, next.state)});
    m_table = std::move(table);
    return std::move(next.patch);
}

} // namespace ndtune
