// Oclgrind is built without run-time type information, and so must this file be.

#include "engine/analyser/traceplugin.h"

#include <oclgrind/Plugin.h>

#include <exception>
#include <utility>

namespace ndtune {

// Oclgrind has no call that removes its own plugins. An explicit instantiation may name a private member.
oclgrind::PluginList& pluginsOf(oclgrind::Context& context);

template <oclgrind::PluginList oclgrind::Context::* Plugins>
struct PluginListAccess {
    friend oclgrind::PluginList& pluginsOf(oclgrind::Context& context) { return context.*Plugins; }
};
template struct PluginListAccess<&oclgrind::Context::m_plugins>;

namespace {

/// Oclgrind reports accesses only on the thread of a running work-item. So the driving is done when the launch's first
/// work-item begins, and the launch is then abandoned.
class DrivingPlugin : public oclgrind::Plugin {
public:
    DrivingPlugin(const oclgrind::Context& context, const std::function<void(const MemoryEvent&)>& onAccess,
                  const std::function<void(const oclgrind::KernelInvocation&)>& drive)
        : Plugin(&context), m_onAccess(onAccess), m_drive(drive)
    {
    }

    std::exception_ptr failure;

    bool isThreadSafe() const override { return false; }
    void kernelBegin(const oclgrind::KernelInvocation* invocation) override { m_invocation = invocation; }

    void workItemBegin(const oclgrind::WorkItem* /*item*/) override
    {
        if (m_invocation == nullptr)
            return;
        try {
            m_drive(*std::exchange(m_invocation, nullptr));
        } catch (...) {
            failure = std::current_exception();
        }
        throw oclgrind::FatalError("traced", "", 0);
    }

    using Plugin::memoryLoad;
    void memoryLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* /*item*/, std::size_t address,
                    std::size_t size) override
    {
        m_onAccess({*memory, AccessKind::Load, address, size});
    }

    using Plugin::memoryStore;
    void memoryStore(const oclgrind::Memory* memory, const oclgrind::WorkItem* /*item*/, std::size_t address,
                     std::size_t size, const std::uint8_t* stored) override
    {
        m_onAccess({*memory, AccessKind::Store, address, size, stored});
    }

    void memoryAtomicLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* /*item*/,
                          oclgrind::AtomicOp /*operation*/, std::size_t address, std::size_t size) override
    {
        m_onAccess({*memory, AccessKind::Atomic, address, size});
    }

private:
    const std::function<void(const MemoryEvent&)>& m_onAccess;
    const std::function<void(const oclgrind::KernelInvocation&)>& m_drive;
    const oclgrind::KernelInvocation* m_invocation = nullptr;
};

} // namespace

void removeStandardPlugins(oclgrind::Context& context)
{
    for (const auto& [plugin, isOwned] : std::exchange(pluginsOf(context), {}))
        delete plugin;
}

void driveLaunch(oclgrind::Context& context, oclgrind::Kernel& kernel, std::size_t dimensions, const Size3& offset,
                 const Size3& gws, const Size3& lws, const std::function<void(const MemoryEvent&)>& onAccess,
                 const std::function<void(const oclgrind::KernelInvocation&)>& drive)
{
    const auto converted = [](const Size3& size) { return oclgrind::Size3(size[0], size[1], size[2]); };
    DrivingPlugin plugin(context, onAccess, drive);
    context.registerPlugin(&plugin);
    oclgrind::KernelInvocation::run(&context, &kernel, static_cast<unsigned>(dimensions), converted(offset),
                                    converted(gws), converted(lws));
    context.unregisterPlugin(&plugin);
    try {
        if (plugin.failure)
            std::rethrow_exception(plugin.failure);
    } catch (const oclgrind::FatalError& error) {
        throw Error(std::string("Oclgrind cannot run it: ") + error.what());
    }
}

} // namespace ndtune
