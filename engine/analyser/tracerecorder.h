#pragma once

#include "engine/analyser/tracecode.h"
#include "engine/analyser/tracelog.h"
#include "engine/analyser/tracememory.h"
#include "engine/analyser/traceplugin.h"

#include <map>

namespace ndtune {

/// Turns Oclgrind's addresses into logged accesses, and adds the sites that they come from to the log.
class AccessRecorder {
public:
    /// The instruction that is being executed.
    struct Position {
        const oclgrind::WorkItem* item = nullptr;
        const CodeStep* step = nullptr;
        GroupLog* group = nullptr;
        LoggedAccess access; ///< with the item, the visit and the phase filled in
    };

    AccessRecorder(const KernelCode& code, TraceMemory& memory, TraceLog& log);

    void record(const MemoryEvent& event);
    /// Call it before an image is read or written. Oclgrind would wrap round an image's edge, or read a border.
    void checkImageAccess();

    Position position;
    bool loadFailed = false; ///< set by a load out of bounds, whose result is then not defined
    std::uint64_t filledPages = 0;

private:
    struct KnownSite {
        AccessKind kind = AccessKind::Load;
        unsigned addressSpace = 0;
        std::size_t base = 0;
        std::uint32_t site = 0;
    };
    struct StepSites {
        std::array<std::optional<LLVMValueRef>, 3> privateArray; ///< by kind of access
        std::vector<KnownSite> sites;
    };

    std::size_t baseOf(const MemoryEvent& event, StepSites& known) const;
    std::uint32_t siteOf(const MemoryEvent& event, std::size_t base, StepSites& known);

    const KernelCode& m_code;
    TraceMemory& m_memory;
    TraceLog& m_log;
    std::unordered_map<const CodeStep*, StepSites> m_steps;
    std::map<std::pair<unsigned, std::size_t>, std::uint32_t> m_objects;
    /// By site: the offset and the bytes.
    std::unordered_map<std::uint32_t, std::pair<std::int64_t, std::string>> m_lastStores;
    bool m_imageAccessIsLogged = false;
};

} // namespace ndtune
