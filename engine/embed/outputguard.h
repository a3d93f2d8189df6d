#pragma once

#include "engine/embed/clcalls.h"

namespace ndtune::embed {

/// The outputs around one trial launch: saved and restored on the device, and compared with the first that it saw.
/// Its commands go to an in-order queue. Every member throws Error.
class OutputGuard {
public:
    explicit OutputGuard(cl_command_queue queue) : m_queue(queue) {}

    /// A callback may bind other memory each time, so this comes before every launch.
    void save(const std::vector<Tuner::Output>& outputs);
    /// How the outputs differ from those at the first call; nothing where they agree.
    std::optional<std::string> compare();
    /// Waits until it is done.
    void restore();

    bool hasCompared() const { return m_compared; }

private:
    struct Slot {
        Tuner::Output output{nullptr};
        std::size_t bytes = 0;
        std::optional<Tuner::Local> region; ///< of an image
        OwnedMemory saved;
        OwnedMemory readable; ///< for memory that the host may not read, and for images
        std::optional<std::string> reference;
    };

    void copyOut(const Slot& slot, cl_mem buffer);
    OwnedMemory allocate(std::size_t bytes) const;

    cl_command_queue m_queue;
    std::vector<Slot> m_slots;
    std::string m_actual;
    bool m_compared = false;
};

} // namespace ndtune::embed
