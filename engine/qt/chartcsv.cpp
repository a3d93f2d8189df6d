#include "engine/qt/chart.h"

#include "engine/qt/wording.h"

#include <cmath>

namespace ndtune {

QString chartCsv(const Chart& chart, const RunIndex& index)
{
    QString text = QString("series,configuration,%1,%2,low,high\n").arg(csvCell(chart.xLabel), csvCell(chart.yLabel));
    for (const Chart::Series& series : chart.series) {
        if (series.role == Chart::Role::Selected)
            continue;
        const QString name = series.name.isEmpty() ? "candidate" : series.name;
        for (const Chart::Point& point : series.points) {
            text += series.shape == Chart::Shape::Level ? name + " level," : name + ",";
            if (point.trial >= 0)
                text += csvCell(configurationText(index.trial(static_cast<std::size_t>(point.trial)).configuration));
            for (const double number :
                 {chart.categories.empty() ? point.x : std::round(point.x), point.y, point.low, point.high})
                text += ',' + QString::number(number, 'g', 8);
            text += '\n';
        }
    }
    return text;
}

} // namespace ndtune
