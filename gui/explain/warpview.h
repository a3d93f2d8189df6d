#pragma once

#include "engine/explain/explanation.h"

#include <QColor>
#include <QPaintEvent>
#include <QString>
#include <QWidget>

#include <map>
#include <vector>

namespace ndtune {

/// The sectors of memory that one warp's access fetches, and which of their bytes it uses.
class WarpView : public QWidget {
public:
    struct Strip {
        QString title;
        QColor colour;
        ExplainedAccess access;
    };
    /// For each fetched sector, by its number, whether each of its bytes is used.
    using Sectors = std::map<std::int64_t, std::vector<bool>>;

    WarpView();

    static Sectors sectorsOf(const ExplainedAccess& access, std::uint32_t sectorBytes);
    /// `unit` is what the device calls a sector.
    void setStrips(std::vector<Strip> strips, std::uint32_t sectorBytes, const QString& unit);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<Strip> m_strips;
    std::uint32_t m_sectorBytes = 32;
    QString m_unit;
};

} // namespace ndtune
