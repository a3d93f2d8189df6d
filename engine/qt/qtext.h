#pragma once

#include <QString>

#include <string_view>

namespace ndtune {

/// The engine's text is UTF-8.
inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// For tooltips and other places where Qt guesses whether text is markup: it shows exactly as given.
QString literalHtml(const QString& text);

} // namespace ndtune
