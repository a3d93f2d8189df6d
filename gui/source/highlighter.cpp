#include "gui/source/highlighter.h"

#include "gui/widgets/look.h"

#include <QColor>
#include <QRegularExpression>

namespace ndtune {

void Highlighter::configure(bool isToml, const QPalette& palette)
{
    m_isToml = isToml;
    m_palette = palette;
    rehighlight();
}

void Highlighter::highlightBlock(const QString& text)
{
    // The groups are: comment, start of a block comment, string, directive, keyword, type, built-in, number.
    static const QRegularExpression openCl(
        R"((//.*)|(/\*)|("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)')|(^\s*#\s*\w+))"
        R"(|\b((?:__)?(?:kernel|global|local|constant|private|generic|read_only|write_only|read_write)|__attribute__)"
        R"(|if|else|for|while|do|switch|case|default|break|continue|return|goto|const|restrict|volatile|static|inline)"
        R"(|struct|union|enum|typedef|sizeof|true|false)\b)"
        R"(|\b((?:u?char|u?short|u?int|u?long|half|float|double)(?:2|3|4|8|16)?|void|bool|unsigned|signed|\w+_t)\b)"
        R"(|\b(get_\w+|barrier|mem_fence|v(?:load|store)\w*|convert_\w+|as_\w+|atom(?:ic)?_\w+|(?:read|write)_image\w+)"
        R"(|(?:sub|work)_group_\w+|native_\w+|CLK_\w+)\b)"
        R"(|(\b\d[\w.]*))");
    static const QRegularExpression toml(
        R"((#.*)|((?!))|("(?:[^"\\]|\\.)*"|'[^']*')|(^\s*\[\[?[A-Za-z_][\w.-]*\]\]?)|\b(true|false)\b|([\w-]+(?=\s*=))|((?!))|(\b\d[\w.]*))");
    const Accents colours = accents(m_palette);
    const QColor colourOf[] = {colours.quiet,
                               colours.quiet,
                               colours.good,
                               colours.other,
                               colours.other,
                               colours.baseline,
                               blend(colours.good, colours.baseline, 0.5),
                               colours.warning};
    constexpr int inComment = 1;
    // Returns where the comment ends.
    const auto comment = [&](qsizetype from, qsizetype searchFrom) {
        const qsizetype close = text.indexOf("*/", searchFrom);
        const qsizetype end = close < 0 ? text.size() : close + 2;
        setCurrentBlockState(close < 0 ? inComment : 0);
        setFormat(static_cast<int>(from), static_cast<int>(end - from), colours.quiet);
        return end;
    };
    setCurrentBlockState(0);
    qsizetype at = previousBlockState() == inComment ? comment(0, 0) : 0;
    while (at < std::min<qsizetype>(text.size(), 4000)) {
        const auto match = (m_isToml ? toml : openCl).match(text, at);
        if (!match.hasMatch())
            break;
        at = match.capturedEnd();
        if (match.lastCapturedIndex() == 2)
            at = comment(match.capturedStart(), at);
        else
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      colourOf[match.lastCapturedIndex() - 1]);
    }
}

} // namespace ndtune
