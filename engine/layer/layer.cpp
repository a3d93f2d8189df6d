#include "engine/layer/layer.h"

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/capture/folder.h"
#include "engine/table/tablefile.h"

#include <unistd.h>

namespace ndtune::layer {

void report(const std::string& text)
{
    writeAll(STDERR_FILENO, "ndtune: " + printable(text) + "\n");
}

Layer::Layer(LayerSettings wanted) : m_settings(std::move(wanted))
{
    std::string& folder = m_settings.capture.folder;
    try {
        if (!folder.empty())
            prepareCaptureFolder(folder);
        m_log.emplace(folder, report);
    } catch (const Error& error) {
        report(formatText("{}; nothing is captured", error.what()));
        folder.clear();
        m_log.emplace(folder);
    }
    try {
        if (!m_settings.table.empty())
            m_rows.emplace((m_settings.copies() ? readTableOrNew : readTable)(m_settings.table, nullptr));
    } catch (const Error& error) {
        report(formatText("{}; the program runs without the table", error.what()));
        m_settings.table.clear();
    }
    for (std::size_t index = 0; m_rows && index < m_rows->table().size(); ++index)
        m_hasRewrites = m_hasRewrites || m_rows->table().row(index).rewrite != nullptr;
    m_sites.emplace(m_settings, *m_log, m_rows ? &*m_rows : nullptr);
    largestCopy = m_settings.capture.maxBytes;
}

} // namespace ndtune::layer
