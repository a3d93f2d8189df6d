#include "gui/model/resultrows.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/session/rows.h"
#include "engine/table/edits.h"
#include "engine/table/formats.h"
#include "engine/table/keyparts.h"

#include <QPointer>

#include <algorithm>
#include <optional>
#include <string>

namespace ndtune {

namespace {

/// Where the table has rows and none is for the row's device: the device of its first. Only a sample of a huge table
/// is looked at.
std::optional<std::string> foreignDevice(const Table& table, const Row& row)
{
    const std::string ending = splitEnding(row.key).device();
    for (std::size_t place = 0; place < table.size(); place += 1 + table.size() / 5000) {
        const Row& held = table.row(place);
        if (held.device.empty() ? splitEnding(held.key).device() == ending : held.device == row.device)
            return std::nullopt;
    }
    // A table that names each row's device is made to serve several.
    if (table.size() == 0 || table.format().holds(Field::Device))
        return std::nullopt;
    return splitEnding(table.row(0).key).device();
}

} // namespace

std::vector<Row> ResultRows::winners() const
{
    std::vector<Row> rows;
    try {
        for (const auto& [target, run] : m_selection.markedRuns()) {
            if (run->hasChoice() && !target->isStale(*run) && !run->hasChangedOutput())
                std::ranges::copy(rowsOf(run->index().run()), std::back_inserter(rows));
        }
    } catch (const Error&) {
        return {};
    }
    return rows;
}

bool ResultRows::areInTable(const std::vector<Row>& rows) const
{
    return std::ranges::all_of(rows, [this](const Row& row) {
        const Row* held = m_tables.table()->find(row.key, row.device);
        return held && held->lws == row.lws && held->wbsm == row.wbsm && held->parameters == row.parameters &&
               (held->sourceHash.empty() || held->sourceHash == row.sourceHash);
    });
}

void ResultRows::addSelected()
{
    try {
        if (const auto selected = m_selection.configuration())
            add(rowsOf(m_selection.run()->index().run(), *selected), m_tables.current());
    } catch (const Error& error) {
        m_messages.error(toQt(error.what()));
    }
}

bool ResultRows::add(const std::vector<Row>& rows, TableDocument& destination)
{
    if (rows.empty())
        return false;
    const Table& table = *destination.table();
    const Message::Choice toNew{"Add to a New JSON Table", [this, rows] { addToNewTable(rows); }};
    if (!std::ranges::all_of(rows, [&](const Row& row) { return table.format().holdsAllOf(row); })) {
        m_messages.warn(toQt(table.format().application) + " could not use this result from " + destination.name() +
                            ": it needs parameters, a rewrite, a batch size modifier or a group above the kernel's "
                            "reported limit.",
                        {toNew});
        return false;
    }
    if (const auto foreign = foreignDevice(table, rows.front()); foreign && !rows.front().device.empty()) {
        const auto anyway = [this, rows, kept = QPointer(&destination)] {
            if (kept)
                put(rows, *kept);
        };
        m_messages.warn(destination.name() + " has rows for " + toQt(foreign->empty() ? "other devices" : *foreign) +
                            ", and this result was measured on " + toQt(rows.front().device) + ". Nothing was added.",
                        {toNew, {"Add It Anyway", anyway}});
        return false;
    }
    put(rows, destination);
    return true;
}

void ResultRows::addToNewTable(const std::vector<Row>& rows)
{
    put(rows, m_tables.addNew(jsonFormat()));
}

void ResultRows::put(const std::vector<Row>& rows, TableDocument& destination)
{
    TableDocument& document = destination.isReadOnly() ? m_tables.addCopy(destination) : destination;
    m_tables.setCurrent(document);
    try {
        document.putRows(rows, "Add Result");
        m_messages.note("Added " + countText(rows.size(), "row", "rows") + " to " + document.name() +
                        ". It is not saved yet.");
    } catch (const Error& error) {
        m_messages.error("Nothing was added to " + document.name() + ": " + toQt(error.what()));
    }
}

} // namespace ndtune
