#include "engine/qt/qtext.h"

namespace ndtune {

QString literalHtml(const QString& text)
{
    if (text.isEmpty())
        return {};
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace ndtune
