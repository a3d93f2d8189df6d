#include "gui/shell/devicebox.h"

#include "engine/qt/qtext.h"
#include "gui/shell/remotesdialog.h"
#include "gui/widgets/look.h"

#include <optional>
#include <vector>

namespace ndtune {

namespace {

enum DeviceRole { RemoteRole = Qt::UserRole, IndexRole, EditRole };

} // namespace

DeviceBox::DeviceBox(Devices& devices) : m_devices(devices)
{
    setAccessibleName("Device");
    setToolTip("The device that the next search runs on");
    setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(24);
    connect(this, &QComboBox::activated, this, &DeviceBox::choose);
    connect(&devices, &Devices::changed, this, &DeviceBox::list);
}

void DeviceBox::list()
{
    clear();
    std::vector<Remote> machines = m_devices.remotes();
    machines.insert(machines.begin(), Remote());
    const auto& devices = m_devices.all();
    const auto& chosen = m_devices.chosen();
    int current = -1;
    for (const Remote& machine : machines) {
        const bool here = machine.name == m_devices.remote().name;
        for (std::size_t place = 0; here && place < devices.size(); ++place) {
            const QString index = QString::number(place);
            if (toQt(m_devices.choice().device) == index ||
                (current < 0 && chosen && chosen->name == devices[place].name))
                current = count();
            addItem((machine.name.isEmpty() ? "" : machine.name + ": ") + toQt(devices[place].name), machine.name);
            setItemData(count() - 1, index, IndexRole);
        }
        if (here && !devices.empty())
            continue;
        if (here)
            current = count();
        const char* state = !here ? "" : m_devices.isSearching() ? " (connecting…)" : " (no device)";
        addItem((machine.name.isEmpty() ? "This machine" : machine.name) + state, machine.name);
    }
    insertSeparator(count());
    addItem("Remotes…");
    setItemData(count() - 1, true, EditRole);
    setCurrentIndex(current);
    fitPopup(this);
}

void DeviceBox::choose(int place)
{
    if (itemData(place, EditRole).toBool())
        return editRemotes();
    m_devices.use(m_devices.remoteNamed(itemData(place, RemoteRole).toString()), itemData(place, IndexRole).toString());
}

void DeviceBox::editRemotes()
{
    list(); // the box goes back from "Remotes…" to the device in use
    const Remote before = m_devices.remote();
    const std::optional<Remote> now = ndtune::editRemotes(this, m_devices);
    if (now && now->command != before.command)
        m_devices.use(*now, {});
    else if (now && now->name != before.name)
        m_devices.use(*now, toQt(m_devices.choice().device));
    list();
}

} // namespace ndtune
