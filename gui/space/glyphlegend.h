#pragma once

#include <QWidget>

namespace ndtune {

/// Names the glyphs that the map has now.
class GlyphLegend : public QWidget {
public:
    GlyphLegend();

    /// A bit for each glyph. Until the run is `settled`, the star is only the best so far.
    void setGlyphs(unsigned glyphs, bool settled);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    unsigned m_glyphs = 0;
    bool m_settled = false;
};

} // namespace ndtune
