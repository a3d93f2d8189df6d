#include "gui/space/mapgroup.h"

#include "engine/qt/wording.h"
#include "gui/space/gridtext.h"
#include "gui/space/heatmap.h"
#include "gui/space/maplegend.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QPalette>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

namespace ndtune {

MapGroup::MapGroup() : m_layout(new QGridLayout), m_legend(new MapLegend)
{
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    m_layout->setSpacing(0);
    QBoxLayout* layout = column({m_legend});
    layout->insertLayout(0, m_layout, 1);
    layout->setSpacing(0);
    setLayout(layout);
    setContent({});
}

std::size_t MapGroup::room() const
{
    const int line = fontMetrics().height();
    return static_cast<std::size_t>(std::clamp((width() / (15 * line)) * (height() / (11 * line)), 2, 12));
}

HeatMap* MapGroup::makeView(std::size_t place)
{
    auto* view = new HeatMap;
    connect(view, &HeatMap::picked, this, [this, place](GridCell cell) {
        const Map& map = m_maps[place];
        emit picked(RunPointer(map.facet.run), map.grid.configurationAt(map.facet.run->index(), cell));
    });
    connect(view, &HeatMap::activated, this, &MapGroup::activated);
    connect(view, &HeatMap::viewChanged, this, &MapGroup::viewChanged);
    connect(view, &HeatMap::viewChanged, this, &MapGroup::updateLegend, Qt::QueuedConnection);
    view->describe = [this, place](GridCell cell) {
        const Map& map = m_maps[place];
        const MapImage& image = map.view->image();
        const auto at = static_cast<std::size_t>(std::ptrdiff_t{cell.y} * map.grid.width() + cell.x);
        QString text =
            cellText(map.grid, cell, map.facet.run->index(), m_content.other ? &m_content.other->index() : nullptr);
        if (image.glyphs[at] == Glyph::Predicted)
            text += "\npredicted from the measured cells: about " + timeText(image.values[at] * image.unitMs);
        else if (map.facet.shows == MapFacet::Shows::Figure && image.values[at] > 0)
            text += "\n" + image.scale.label + ": " + QString::number(image.values[at], 'f', 2);
        return text;
    };
    return view;
}

void MapGroup::layOut(const std::vector<MapFacet>& facets)
{
    const std::size_t count = std::max<std::size_t>(1, facets.size());
    if (count != m_maps.size()) {
        m_columns = 0;
        for (; m_maps.size() > count; m_maps.pop_back())
            delete m_maps.back().view;
        while (m_maps.size() < count)
            m_maps.push_back({.view = makeView(m_maps.size())});
        arrange();
        setFocusProxy(m_maps[0].view);
    }
    for (std::size_t place = 0; place < count; ++place) {
        Map& map = m_maps[place];
        const MapFacet facet = facets.empty() ? MapFacet() : facets[place];
        const unsigned revision = facet.run ? facet.run->index().axesRevision() : 0;
        if (facet == map.facet && revision == map.axesRevision &&
            !(facet.run && map.grid.lacksTriedValue(facet.run->index())))
            continue;
        map = {facet, revision, {}, map.view};
        if (facet.run)
            map.grid.layOut(facet.run->index(), facet.projection);
        map.view->setAxes(map.grid, facet.projection, facet.caption);
    }
}

MapImage MapGroup::imageOf(const Map& map) const
{
    using enum MapFacet::Shows;
    const RunIndex& index = map.facet.run->index();
    if (map.facet.shows == Figure)
        return figureMap(map.grid, index, m_content.figures->figure()->values, m_content.figures->figure()->label);
    if (map.facet.shows != Time)
        return ratioMap(map.grid, index, m_content.other->index(), map.facet.shows == RelativeRatio);
    // Runs of one size on one device share their fastest time. Across sizes or devices one would outshine the rest.
    double unitMs = index.fastestMs();
    for (const Map& each : m_maps) {
        const RunIndex& beside = each.facet.run->index();
        if (beside.fastest() && beside.info().rules.gws == index.info().rules.gws &&
            beside.info().device.name == index.info().device.name)
            unitMs = std::min(unitMs, beside.fastestMs());
    }
    return timeMap(map.grid, index, unitMs,
                   m_content.predicts ? m_content.figures->predictedMs(map.facet.run) : std::span<const float>());
}

void MapGroup::setContent(const Content& content)
{
    m_content = content;
    layOut(content.facets);
    std::vector<MapImage> images;
    for (Map& map : m_maps) {
        if (map.grid.width() > 0)
            map.grid.fill(map.facet.run->index());
        images.push_back(map.grid.width() > 0 ? imageOf(map) : MapImage());
    }
    colourMaps(images, content.limit, palette());
    for (std::size_t place = 0; place < m_maps.size(); ++place) {
        const Map& map = m_maps[place];
        const RunPointer& run = map.facet.run;
        const auto selected = run && run->selected() ? map.grid.cellOf(run->index(), *run->selected()) : std::nullopt;
        map.view->setImage(std::move(images[place]), selected,
                           map.facet.projection.x.empty() ? content.hint
                                                          : "These two axes make too many cells. Choose others.");
    }
    updateLegend();
}

void MapGroup::updateLegend()
{
    MapLegend::Content legend;
    for (const Map& map : m_maps) {
        const MapImage& image = map.view->image();
        if (image.colours.isNull())
            continue;
        legend.glyphs |= image.glyphsInUse;
        legend.settled = legend.settled || map.facet.run->hasChoice();
        if (map.facet.shows != MapFacet::Shows::Figure && !map.facet.run->index().fastest())
            continue;
        if (std::ranges::count(legend.scales, image.scale) == 0)
            legend.scales.push_back(image.scale);
        if (image.unitMs > 0 && map.view->showsNumbers())
            legend.note = QString(image.inMicroseconds ? "times in µs" : "times in ms") +
                          (map.grid.hidesAxes() ? ", the best of the other axes" : "");
        else if (image.unitMs > 0 && legend.note.isEmpty())
            legend.note = "zoom in for times";
    }
    m_legend->setContent(legend);
    setAccessibleDescription(legend.note);
}

void MapGroup::resizeEvent(QResizeEvent*)
{
    arrange();
}

void MapGroup::arrange()
{
    const int count = static_cast<int>(m_maps.size());
    const auto side = [&](int columns) {
        return std::min(width() / columns, height() / ((count + columns - 1) / columns) * 5 / 4);
    };
    int best = 1;
    for (int columns = 2; columns <= count; ++columns)
        best = side(columns) >= side(best) ? columns : best;
    if (std::exchange(m_columns, best) == best)
        return;
    for (int place = 0; place < count; ++place) {
        HeatMap* view = m_maps[static_cast<std::size_t>(place)].view;
        m_layout->removeWidget(view);
        m_layout->addWidget(view, place / best, place % best);
    }
}

std::vector<Configuration> MapGroup::dragged(const RunPointer& run) const
{
    for (const Map& map : m_maps) {
        if (const auto region = map.view->region(); region && map.facet.run == run)
            return map.grid.configurationsIn(run->index(), region->first, region->second);
    }
    return {};
}

std::size_t MapGroup::untriedCount(const RunPointer& run) const
{
    std::size_t count = 0;
    for (const Map& map : m_maps) {
        if (map.facet.run == run && map.facet.shows != MapFacet::Shows::Figure)
            count += map.grid.untriedCount();
    }
    return count;
}

std::vector<Configuration> MapGroup::untried(const RunPointer& run) const
{
    std::set<Configuration> configurations;
    for (const Map& map : m_maps) {
        for (const GridCell cell : map.facet.run == run ? map.grid.untriedCells() : std::vector<GridCell>())
            configurations.insert(map.grid.configurationAt(run->index(), cell));
    }
    return {configurations.begin(), configurations.end()};
}

void MapGroup::resetZoom()
{
    for (const Map& map : m_maps)
        map.view->resetZoom();
}

void MapGroup::draw(QPainter& painter) const
{
    for (const Map& map : m_maps) {
        painter.translate(map.view->pos());
        map.view->draw(painter);
        painter.translate(-map.view->pos());
    }
    painter.translate(m_legend->pos());
    m_legend->draw(painter);
}

QString MapGroup::csv() const
{
    QString text;
    for (const Map& map : m_maps) {
        if (!map.facet.run || map.facet.shows == MapFacet::Shows::Figure)
            continue;
        const QString part = gridCsv(map.grid, map.facet.projection, map.facet.run->index());
        text += text.isEmpty() ? part : part.section('\n', 1);
    }
    return text;
}

} // namespace ndtune
