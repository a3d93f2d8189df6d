#pragma once

#include <QPalette>
#include <QSyntaxHighlighter>

namespace ndtune {

/// Colours OpenCL C, or the TOML of a problem file.
class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    void configure(bool isToml, const QPalette& palette);

protected:
    void highlightBlock(const QString& text) override;

private:
    bool m_isToml = false;
    QPalette m_palette;
};

} // namespace ndtune
