#include "gui/browser/devicepanel.h"

#include "engine/base/format.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/widgets/factlist.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QWidget>

namespace ndtune {

DevicePanel::DevicePanel(Selection& selection, Devices& devices)
    : Panel(selection), m_devices(devices), m_facts(new FactList)
{
    auto* content = new QWidget;
    content->setLayout(column({m_facts, nullptr}, 6));
    setLayout(column({scrolling(content)}));
    connect(&devices, &Devices::changed, this, &Panel::invalidate);
}

void DevicePanel::refresh()
{
    const RunPointer& run = m_selection.run();
    const DeviceInfo device = run ? run->info().device : m_devices.chosen().value_or(DeviceInfo());
    const auto count = [](std::uint64_t value, const char* unit = "") {
        return value ? countText(value) + unit : QString();
    };
    const auto bytes = [](std::uint64_t value) { return value ? toQt(formatBytes(value)) : QString(); };
    const QStringList extensions = toQt(device.extensions).split(' ', Qt::SkipEmptyParts);
    m_facts->setToolTip(literalHtml(extensions.join('\n')));
    const bool known = !device.version.empty();
    m_facts->setFacts({{"Device", device.name.empty() ? "unknown" : toQt(device.name)},
                       {"Type", toQt(device.type)},
                       {"Compute units", count(device.computeUnits)},
                       {"Clock", count(device.clockMhz, " MHz")},
                       {"Largest group", count(device.maxGroupSize)},
                       {"Largest in x, y, z", device.maxItemSizes[0] ? extentText(device.maxItemSizes) : ""},
                       {"Lanes in a warp", run ? count(run->info().kernelInfo.preferredMultiple) : ""},
                       {"Local memory", bytes(device.localMemoryBytes)},
                       {"Memory", bytes(device.globalMemoryBytes)},
                       {"Cache", bytes(device.cacheBytes)},
                       {"Timer step", count(device.timerResolutionNs, " ns")},
                       {"Groups", !known                    ? ""
                                  : device.nonUniformGroups ? "need not divide the global size"
                                                            : "must divide the global size"},
                       {"Batch size modifier", device.batchSizeModifier ? "searched" : ""},
                       {"Platform", toQt(device.platform)},
                       {"Version", toQt(device.version)},
                       {"Driver", toQt(device.driver)},
                       {"Extensions", extensions.isEmpty() ? "" : QString("%1 (hover)").arg(extensions.size())}});
}

} // namespace ndtune
