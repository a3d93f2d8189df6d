#pragma once

#include "engine/data/bufferdata.h"
#include "engine/opencl/context.h"
#include "engine/opencl/guards.h"
#include "engine/problem/plan.h"

namespace ndtune {

/// A buffer or an image on the device, with the means to put its content back there.
class Memory {
public:
    /// With `guarded`, a buffer lies between two runs of guard bytes. A view is made of its `parent`.
    Memory(const Context& context, const MemorySpec& spec, const MemoryPlan& plan, const Memory* parent, bool guarded);

    const MemorySpec& spec() const { return m_spec; }
    const MemoryPlan& plan() const { return m_plan; }
    const cl::Memory& argument() const;

    /// The allocation with its guards; null where there are none.
    const cl::Buffer& guarded() const { return m_guarded; }
    std::size_t frontGuardBytes() const { return m_front; }
    /// What the guards must hold, as guardContent gives it.
    const cl::Buffer& guardContent() const { return m_guardContent; }
    void writeGuards();

    /// Notes the type that a kernel declares for its elements.
    void declare(const ElementType& type);
    /// As in PaddingMasks; empty where every byte is defined.
    const std::string& paddingMask() const { return m_paddingMask; }

    /// Call before anything writes it.
    void willChange();
    bool hasChanged() const { return m_changed; }
    /// Makes the content as it is now the one that `restore` returns to.
    void keep();
    void restore();
    /// Returns to the content that the problem gives it.
    void reset();
    void clear();
    /// Replaces the content until the next `restore`.
    void overwrite(const cl::Buffer& content);

    /// An image that stands for a buffer without sharing its memory.
    bool isCopiedView() const { return m_viewed() != nullptr; }
    /// Enqueues the copy that brings such an image up to date.
    std::vector<cl::Event> refreshView();
    /// And the copy that carries what a kernel wrote there back to the buffer.
    std::vector<cl::Event> storeView();

    /// The content in a buffer, which for an image is a copy that lasts until the next call.
    const cl::Buffer& asBuffer();
    cl::Buffer duplicate();
    /// What `restore` would return to, in a buffer that must not be written.
    cl::Buffer restoredContent();
    std::string read();
    /// The content that the problem gives it, whatever has been written since.
    std::string readInitial();
    BufferData describe(std::string bytes) const;

private:
    void createBuffer(const Memory* parent, bool guarded);
    void createImage(const Memory* parent);
    void load(const cl::Buffer& content);
    void fill(const cl::Buffer& buffer, std::string pattern) const;
    cl::array<cl::size_type, 3> region() const;
    cl::array<cl::size_type, 3> viewedOrigin() const;

    const Context& m_context;
    const MemorySpec& m_spec;
    MemoryPlan m_plan;
    cl::Buffer m_guarded;
    std::size_t m_front = 0;
    cl::Buffer m_guardContent;
    std::string m_paddingMask;
    cl::Buffer m_buffer; ///< for an image, the staging copy
    std::unique_ptr<cl::Image> m_image;
    cl::Buffer m_viewed;
    std::size_t m_viewedOffset = 0;

    std::optional<std::string> m_pattern;
    cl::Buffer m_initial;
    cl::Buffer m_kept;
    bool m_changed = false;
};

/// The first `bytes` of a buffer.
std::string readBuffer(const Context& context, const cl::Buffer& buffer, std::size_t bytes);

} // namespace ndtune
