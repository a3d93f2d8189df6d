#include "gui/explain/warpview.h"

#include "engine/analysis/traceprofile.h"
#include "engine/qt/wording.h"
#include "gui/widgets/look.h"

#include <QPainter>
#include <QPalette>
#include <QRect>
#include <QRectF>

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::size_t sectorsInLine = 8;
constexpr std::size_t maxDrawnSectors = 64;
constexpr int sectorHeight = 11;

int linesOf(const WarpView::Sectors& sectors)
{
    return static_cast<int>((std::min(sectors.size(), maxDrawnSectors) + sectorsInLine - 1) / sectorsInLine);
}

} // namespace

WarpView::WarpView()
{
    setAccessibleName("Bytes that a warp touches");
    setToolTip("Each box is a block of memory that is fetched whole, and the coloured bytes are those that the warp "
               "uses.\nA dot between boxes stands for memory that is skipped.");
    setFont(smallFont(font()));
}

WarpView::Sectors WarpView::sectorsOf(const ExplainedAccess& access, std::uint32_t sectorBytes)
{
    Sectors sectors;
    const std::int64_t size = sectorBytes;
    for (const std::int64_t first : access.warpOffsets) {
        for (std::int64_t byte = first; first != idleLane && byte < first + access.bytes; ++byte) {
            const std::int64_t within = (byte % size + size) % size;
            std::vector<bool>& used = sectors[(byte - within) / size];
            used.resize(sectorBytes);
            used[static_cast<std::size_t>(within)] = true;
        }
    }
    return sectors;
}

void WarpView::setStrips(std::vector<Strip> strips, std::uint32_t sectorBytes, const QString& unit)
{
    m_strips = std::move(strips);
    m_sectorBytes = sectorBytes;
    m_unit = unit;
    int needed = 4;
    for (const Strip& strip : m_strips)
        needed += fontMetrics().height() + 5 + linesOf(sectorsOf(strip.access, sectorBytes)) * (sectorHeight + 2);
    setFixedHeight(needed);
    update();
}

void WarpView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    const QColor fetched = blend(palette().color(QPalette::Base), palette().color(QPalette::Text), 0.16);
    const double pitch = (width() - 8.0) / sectorsInLine;
    const double byteWidth = (pitch - 5) / m_sectorBytes;
    int y = 3;
    for (const Strip& strip : m_strips) {
        const Sectors sectors = sectorsOf(strip.access, m_sectorBytes);
        std::size_t usedBytes = 0;
        std::size_t place = 0;
        const int top = y + fontMetrics().height() + 2;
        for (auto sector = sectors.begin(); sector != sectors.end(); ++sector, ++place) {
            usedBytes += static_cast<std::size_t>(std::ranges::count(sector->second, true));
            if (place >= maxDrawnSectors)
                continue;
            const QRectF box(4 + pitch * static_cast<double>(place % sectorsInLine),
                             top + static_cast<int>(place / sectorsInLine) * (sectorHeight + 2), pitch - 5,
                             sectorHeight);
            painter.fillRect(box, fetched);
            for (std::size_t byte = 0; byte < m_sectorBytes; ++byte) {
                if (sector->second[byte])
                    painter.fillRect(QRectF(box.left() + byteWidth * static_cast<double>(byte), box.top(),
                                            byteWidth + 0.4, sectorHeight),
                                     strip.colour);
            }
            if (const auto next = std::next(sector); next != sectors.end() && next->first != sector->first + 1)
                painter.fillRect(QRectF(box.right() + 1.5, box.center().y() - 1, 2, 2), accents(palette()).quiet);
        }
        const double share = static_cast<double>(usedBytes) /
                             static_cast<double>(std::max<std::size_t>(1, sectors.size() * m_sectorBytes));
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(QRect(4, y, width() - 8, fontMetrics().height()), Qt::AlignLeft,
                         QString("%1: %2 %3%4, %5 used")
                                 .arg(strip.title, countText(sectors.size()), m_unit, sectors.size() == 1 ? "" : "s",
                                      percentText(share)) +
                             (strip.access.usedShare == 1 && share < 1 ? ", the rest next" : ""));
        y = top + linesOf(sectors) * (sectorHeight + 2) + 3;
    }
}

} // namespace ndtune
