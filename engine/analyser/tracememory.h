#pragma once

#include "engine/analyser/oclgrind.h"
#include "engine/analysis/tracerequest.h"

#include <map>
#include <memory>
#include <span>

namespace ndtune {

/// The problem's buffers and images in Oclgrind's global memory. A page gets its content when it is first touched, so
/// their size costs no time. Stores can be taken back.
class TraceMemory {
public:
    /// The description must outlive it. Throws Error.
    TraceMemory(const oclgrind::Context& context, const std::vector<TracedMemory>& described);

    const std::vector<TracedMemory>& described() const { return m_described; }
    const oclgrind::Memory& global() const { return m_global; }
    std::size_t addressOf(std::size_t index) const { return m_images[index].address; }
    const oclgrind::Image& image(std::size_t index) const { return m_images[index]; }
    /// Which of them starts at that address.
    std::optional<std::size_t> find(std::size_t address) const;

    /// Call it before any access that is in bounds. Returns how many pages it had to fill.
    std::uint64_t prepare(std::size_t index, std::uint64_t offset, std::uint64_t bytes);

    /// Call it before a store.
    void remember(std::span<unsigned char> bytes);
    /// Takes back the stores since the last `keep` or `undo`, and returns the bytes that they had changed.
    std::map<const unsigned char*, unsigned char> undo();
    void keep() { m_overwritten.clear(); }

private:
    struct Storage {
        std::shared_ptr<char> bytes;
        std::vector<bool> filledPages; ///< empty where the bytes are another's
    };

    void fill(std::size_t index, std::uint64_t offset, std::span<char> page);

    oclgrind::Memory& m_global;
    const std::vector<TracedMemory>& m_described;
    std::vector<Storage> m_storage;
    std::vector<oclgrind::Image> m_images; ///< a buffer's has only the address
    std::vector<std::pair<unsigned char*, unsigned char>> m_overwritten;
};

} // namespace ndtune
