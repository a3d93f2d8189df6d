#include "engine/report/html.h"

#include "engine/base/installation.h"
#include "engine/base/text.h"

namespace ndtune {

namespace {

constexpr const char* styleSheet = R"(
:root { color-scheme: light dark; --ink: #1d2330; --faint: #667085; --rule: #d5d9e2; --paper: #fff; --panel: #f4f6fa;
  --good: #12805c; --warn: #b25e09; --bad: #c4314b; --plain: #4a6fa5 }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e7ee; --faint: #98a2b3; --rule: #3a4150; --paper: #16191f;
  --panel: #20242d; --good: #46c79a; --warn: #f0a94b; --bad: #f2778c; --plain: #86a9e0 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 68rem;
  margin: 2rem auto; padding: 0 1.5rem }
h1, h2, p, li, td { overflow-wrap: anywhere }
h1 { font-size: 1.6rem } h2 { font-size: 1.3rem; margin-bottom: 0 } h3 { font-size: 1rem; margin: 1.6rem 0 .4rem }
section { border-top: 1px solid var(--rule); margin-top: 2rem }
a { color: var(--plain) } .faint, footer, th { color: var(--faint) } footer { margin-top: 3rem }
.verdict { background: var(--panel); border-left: 4px solid var(--plain); padding: .7rem 1rem; font-size: 1.1rem }
.verdict.faster { border-color: var(--good) } .verdict.inconclusive { border-color: var(--warn) }
.verdict.failed { border-color: var(--bad) }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .25rem 1.2rem .25rem 0; border-bottom: 1px solid var(--rule); font-weight: normal }
.wide { overflow-x: auto }
.map th, .map td { text-align: center; padding: .2rem .35rem; border: 1px solid var(--paper); font-size: .75rem;
  white-space: nowrap } .map td { background: var(--panel) }
.map.dense th, .map.dense td { font-size: 0; padding: 2px; border: 0 }
.map .winner { outline: 3px solid var(--bad); outline-offset: -3px; font-weight: bold }
.map .baseline { outline: 2px dashed currentColor; outline-offset: -2px }
.swatch { display: inline-block; padding: 0 .6rem; font-size: .8rem }
.bar { display: block; height: .5rem; margin: 2px 0; background: var(--faint) } .bar.after { background: var(--good) }
pre { background: var(--panel); padding: .8rem; overflow-x: auto; font-size: .85rem }
.added { color: var(--good) } .removed { color: var(--bad) }
svg { max-width: 100%; height: auto } svg text { fill: var(--ink); font-size: 12px } svg line { stroke: var(--rule) }
svg circle { fill: var(--plain); opacity: .55 } svg .winner circle { fill: var(--good) }
svg .median { stroke: var(--ink); stroke-width: 2 } svg polyline { fill: none; stroke: var(--good); stroke-width: 2 }
)";

} // namespace

Html::Html(const std::string& text)
{
    for (const char c : printable(text)) {
        if (c == '&' || c == '<' || c == '>' || c == '"')
            m_source += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&quot;";
        else
            m_source += c;
    }
}

Html Html::element(const char* tag, const Html& content, Attributes attributes)
{
    Html html;
    html.m_source = std::string("<") + tag;
    for (const auto& [name, value] : attributes) {
        if (!value.empty())
            html.m_source += std::string(" ") + name + "=\"" + Html(value).m_source + '"';
    }
    html.m_source += '>' + content.m_source + "</" + tag + '>';
    return html;
}

Html& Html::operator+=(const Html& other)
{
    m_source += other.m_source;
    return *this;
}

Html htmlTable(const std::vector<std::string>& header, const std::vector<std::vector<Html>>& rows)
{
    if (rows.empty())
        return {};
    Html titles;
    for (const std::string& title : header)
        titles += Html::element("th", title);
    Html table = Html::element("tr", titles);
    for (const auto& row : rows) {
        Html cells;
        for (const Html& cell : row)
            cells += Html::element("td", cell);
        table += Html::element("tr", cells) + "\n";
    }
    return Html::element("table", table);
}

Html htmlList(const std::vector<std::string>& items)
{
    Html list;
    for (const std::string& item : items)
        list += Html::element("li", item);
    return items.empty() ? list : Html::element("ul", list);
}

Html htmlPart(const std::string& heading, const Html& content)
{
    return content.source().empty() ? content : Html::element("h3", heading) + content + "\n";
}

std::string htmlPage(const std::string& title, const Html& body)
{
    const Html footer = Html::element("footer", "Made by NDTune " + version() + ". Times are the device's own.");
    return "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n" +
           Html::element("title", title).source() + "<style>" + styleSheet + "</style></head>\n" +
           Html::element("body", Html::element("h1", title) + body + footer).source() + "</html>\n";
}

} // namespace ndtune
