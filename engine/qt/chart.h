#pragma once

#include "engine/qt/runindex.h"

#include <QString>

#include <optional>
#include <vector>

namespace ndtune {

/// What a timing plot shows, apart from how it is drawn.
struct Chart {
    struct Point {
        double x = 0;
        double y = 0;
        double low = 0; ///< the ends of its bar, where the series has bars
        double high = 0;
        int trial = -1; ///< in the chart's own run
    };
    enum class Role { Candidate, Tie, Winner, Baseline, Selected, OtherRun };
    enum class Shape { Dots, Bars, Steps, Level };
    struct Series {
        QString name; ///< for the legend; empty to stay out of it
        Role role = Role::Candidate;
        Shape shape = Shape::Dots;
        std::vector<Point> points;
    };

    QString xLabel;
    QString yLabel;
    std::vector<QString> categories; ///< the labels of x = 1, 2, ...; empty for a numeric axis
    std::vector<Series> series;
};

enum class ChartKind { Ranking, Samples, Volume, Progress, Drift };

struct ChartOptions {
    std::optional<Configuration> selected;
    std::vector<Configuration> pinned;
    const RunIndex* other = nullptr; ///< overlaid
    bool asRate = false;             ///< the problem's metric in place of time
    /// For the screen: the ranking keeps its head, and of dots that would cover each other one is kept.
    bool thinned = true;
    /// How many of the ranking show at first, or 0 for all. A winner or baseline of a later rank takes the last places.
    std::size_t rankingRoom = 0;
};

Chart makeChart(ChartKind kind, const RunIndex& index, const ChartOptions& options);

/// One line for each point.
QString chartCsv(const Chart& chart, const RunIndex& index);

} // namespace ndtune
