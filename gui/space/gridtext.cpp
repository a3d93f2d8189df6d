#include "gui/space/gridtext.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"

#include <QStringList>

namespace ndtune {

QString cellText(const SpaceGrid& grid, GridCell cell, const RunIndex& index, const RunIndex* other)
{
    const Configuration configuration = grid.configurationAt(index, cell);
    QStringList lines{configurationText(configuration)};
    const auto trial = static_cast<std::size_t>(grid.trialAt(cell));
    if (grid.trialAt(cell) == SpaceGrid::noTrial) {
        lines << (grid.candidatesAt(cell) > 0 ? "not tried" : "illegal: " + whyExcluded(index.info(), configuration));
    } else if (!index.works(trial)) {
        lines << statusText(index.trial(trial).status) + ": " + toQt(index.trial(trial).detail).left(300);
    } else {
        const double ms = index.workingMs(trial);
        lines << timeText(ms) + ", " + countText(index.times(trial).count, "sample", "samples")
              << rateText(index.info().metric, ms)
              << ratioText(ms / index.workingMs(*index.fastest())) + " the fastest time";
        if (const double theirs = other ? other->workingMs(configuration) : 0; theirs > 0)
            lines << timeText(theirs) + " in the other run: " + ratioText(ms / theirs);
    }
    if (grid.candidatesAt(cell) > 1)
        lines << countText(grid.candidatesAt(cell)) + " candidates share this cell";
    lines.removeAll(QString());
    return lines.join('\n');
}

QString gridCsv(const SpaceGrid& grid, const MapProjection& projection, const RunIndex& index)
{
    QString csv = csvCell(toQt(projection.x)) + "," + csvCell(toQt(projection.y)) + ",configuration,status,median_ms\n";
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) {
            if (grid.trialAt({x, y}) == SpaceGrid::noTrial)
                continue;
            const auto place = static_cast<std::size_t>(grid.trialAt({x, y}));
            const Trial& trial = index.trial(place);
            csv += QStringList{csvCell(toQt(toString(grid.columns()[static_cast<std::size_t>(x)]))),
                               csvCell(toQt(toString(grid.rows()[static_cast<std::size_t>(y)]))),
                               csvCell(configurationText(trial.configuration)), toQt(toString(trial.status)),
                               index.works(place) ? QString::number(index.workingMs(place), 'g', 8) : ""}
                       .join(',') +
                   '\n';
        }
    }
    return csv;
}

} // namespace ndtune
