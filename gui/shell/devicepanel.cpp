#include "gui/shell/devicepanel.h"

#include "engine/base/format.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"
#include "gui/space/factlist.h"

#include <QBoxLayout>

namespace ndtune {

DevicePanel::DevicePanel(Workbench& workbench) : Panel(workbench), m_facts(new FactList)
{
    auto* content = new QWidget;
    content->setLayout(column({m_facts, nullptr}, 6));
    setLayout(column({scrolling(content)}));
    connect(&workbench, &Workbench::devicesChanged, this, &Panel::invalidate);
}

void DevicePanel::refresh()
{
    const RunPointer& run = m_workbench.run();
    const DeviceInfo device = run ? run->info().device : m_workbench.device().value_or(DeviceInfo());
    const auto count = [](std::uint64_t value, const char* unit = "") {
        return value ? countText(value) + unit : QString();
    };
    const auto bytes = [](std::uint64_t value) { return value ? toQt(formatBytes(value)) : QString(); };
    const QStringList extensions = toQt(device.extensions).split(' ', Qt::SkipEmptyParts);
    m_facts->setToolTip(literalHtml(extensions.join('\n')));
    const bool known = !device.version.empty();
    m_facts->setFacts({{"Device", device.name.empty() ? "unknown" : toQt(device.name)},
                       {"Type", toQt(device.type)},
                       {"Units", count(device.computeUnits)},
                       {"Clock", count(device.clockMhz, " MHz")},
                       {"Group limit", count(device.maxGroupSize)},
                       {"Item limits", device.maxItemSizes[0] ? extentText(device.maxItemSizes) : ""},
                       {"Lanes", run ? count(run->info().kernelInfo.preferredMultiple) : ""},
                       {"Local mem.", bytes(device.localMemoryBytes)},
                       {"Memory", bytes(device.globalMemoryBytes)},
                       {"Cache", bytes(device.cacheBytes)},
                       {"Timer", count(device.timerResolutionNs, " ns")},
                       {"Groups", !known                    ? ""
                                  : device.nonUniformGroups ? "may be uneven"
                                                            : "must divide"},
                       {"WBSM", device.batchSizeModifier ? "searched" : ""},
                       {"Platform", toQt(device.platform)},
                       {"Version", toQt(device.version)},
                       {"Driver", toQt(device.driver)},
                       {"Extensions", extensions.isEmpty() ? "" : QString("%1 (hover)").arg(extensions.size())}});
}

} // namespace ndtune
