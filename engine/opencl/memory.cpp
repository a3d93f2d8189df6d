#include "engine/opencl/memory.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/data/imageformat.h"
#include "engine/problem/content.h"

namespace ndtune {

namespace {

const cl::array<cl::size_type, 3> corner{0, 0, 0};

/// Drivers refuse too large an image without a word on the limit.
void checkImageSize(const Context& context, const MemorySpec& spec, const MemoryPlan& plan)
{
    const auto check = [&](const char* key, std::uint64_t size, cl_device_info name) {
        if (const std::size_t limit = context.property(name, std::size_t{0}); limit != 0 && size > limit)
            throw Error(formatText("{}:{}: {} is too large for {}: '{}' is {}, and the limit there is {}",
                                   spec.place.file, spec.place.line, inQuotes(spec.name), context.info.name, key, size,
                                   limit));
    };
    const bool solid = plan.depth != 0;
    check("width", plan.width,
          solid                             ? CL_DEVICE_IMAGE3D_MAX_WIDTH
          : spec.parent && plan.height == 0 ? CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
                                            : CL_DEVICE_IMAGE2D_MAX_WIDTH);
    check("height", plan.height, solid ? CL_DEVICE_IMAGE3D_MAX_HEIGHT : CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    check("depth", plan.depth, CL_DEVICE_IMAGE3D_MAX_DEPTH);
    check("layers", plan.layers, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
}

/// Where a sub-buffer may start, if an image of the widest pixels is to be made of it too. It is a power of two.
std::size_t subBufferAlignment(const Context& context)
{
    const cl_uint pixels = context.info.imagePitchAlignment != 0
                               ? context.property(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint{0})
                               : 0;
    return std::max<std::size_t>(context.property(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint{0}) / 8,
                                 pixels * sizeof(cl_float4));
}

cl::Buffer partOf(cl::Buffer whole, std::size_t offset, std::size_t bytes)
{
    const cl_buffer_region region{offset, bytes};
    return whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

} // namespace

Memory::Memory(const Context& context, const MemorySpec& spec, const MemoryPlan& plan, const Memory* parent,
               bool guarded)
    : m_context(context), m_spec(spec), m_plan(plan)
{
    declare(plan.type);
    try {
        if (spec.isImage)
            createImage(parent);
        else
            createBuffer(parent, guarded);
        if (parent != nullptr)
            return;
        if (!spec.isImage && (m_pattern = uniformContent(spec, plan))) {
            fill(m_buffer, *m_pattern);
            return;
        }
        const std::string content = initialContent(spec, plan);
        context.queue.enqueueWriteBuffer(m_buffer, CL_TRUE, 0, content.size(), content.data());
        if (spec.isImage)
            load(m_buffer);
    } catch (const cl::Error& error) {
        throw Error(formatText("{} of {} cannot be made on {}: {}", inQuotes(spec.name), formatBytes(plan.bytes),
                               context.info.name, messageOf(error)));
    }
}

void Memory::createBuffer(const Memory* parent, bool guarded)
{
    if (parent != nullptr) {
        const std::size_t alignment = m_context.property(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint{0}) / 8;
        if (alignment != 0 && m_plan.offset % alignment != 0)
            throw Error(formatText("{}:{}: the offset of {} is {}, and {} needs a multiple of {} bytes",
                                   m_spec.place.file, m_spec.place.line, inQuotes(m_spec.name), m_plan.offset,
                                   m_context.info.name, alignment));
        m_buffer = partOf(parent->m_front != 0 ? parent->m_guarded : parent->m_buffer, parent->m_front + m_plan.offset,
                          m_plan.bytes);
        return;
    }
    const std::size_t front = std::max(guardBytes, subBufferAlignment(m_context));
    if (!guarded || front + m_plan.bytes + guardBytes > m_context.info.maxAllocationBytes) {
        m_buffer = cl::Buffer(m_context.context, CL_MEM_READ_WRITE, m_plan.bytes);
        return;
    }
    m_front = front;
    m_guarded = cl::Buffer(m_context.context, CL_MEM_READ_WRITE, m_front + m_plan.bytes + guardBytes);
    m_buffer = partOf(m_guarded, m_front, m_plan.bytes);
    writeGuards();
}

void Memory::createImage(const Memory* parent)
{
    if (m_context.info.maxImageWidth == 0)
        throw Error(formatText("{} is an image, and {} has none", inQuotes(m_spec.name), m_context.info.name));
    checkImageSize(m_context, m_spec, m_plan);
    const cl_image_format format{channelOrderCode(m_spec.channels), channelTypeCode(m_plan.channelType)};
    cl_image_desc shape{};
    shape.image_type = imageTypeCode(m_plan.height, m_plan.depth, m_plan.layers);
    shape.image_width = m_plan.width;
    shape.image_height = m_plan.height;
    shape.image_depth = m_plan.depth;
    shape.image_array_size = m_plan.layers;
    const std::uint64_t alignment = m_context.info.imagePitchAlignment * m_plan.type.bytes();
    const bool isRowOfBuffer = parent != nullptr && m_plan.height == 0;
    if (isRowOfBuffer) {
        shape.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
        shape.buffer = parent->m_buffer();
    } else if (parent != nullptr && alignment != 0 && m_plan.rowPitch % alignment == 0) {
        shape.image_row_pitch = m_plan.rowPitch;
        shape.buffer = parent->m_buffer();
    } else if (parent != nullptr) {
        // PoCL 3.1 crashes on either copy from a sub-buffer, so they start from the whole allocation.
        m_viewed = parent->m_front != 0 ? parent->m_guarded : parent->m_buffer;
        m_viewedOffset = parent->m_front;
    }
    cl_int status = CL_SUCCESS;
    const cl_mem image =
        clCreateImage(m_context.context(), parent != nullptr && m_spec.readOnly ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE,
                      &format, &shape, nullptr, &status);
    if (status != CL_SUCCESS)
        throw cl::Error(status, "clCreateImage");
    // The bindings' classes for each kind of image add nothing to the handle, so one serves for all.
    m_image = std::make_unique<cl::Image2D>(image);
    if (parent == nullptr || (isCopiedView() && m_plan.rowPitch != m_plan.width * m_plan.type.bytes()))
        m_buffer = cl::Buffer(m_context.context, CL_MEM_READ_WRITE, m_plan.bytes);
}

const cl::Memory& Memory::argument() const
{
    return m_image ? static_cast<const cl::Memory&>(*m_image) : m_buffer;
}

cl::array<cl::size_type, 3> Memory::region() const
{
    const auto extent = [](std::uint64_t size) { return std::max<cl::size_type>(size, 1); };
    if (m_plan.height == 0)
        return {m_plan.width, extent(m_plan.layers), 1};
    return {m_plan.width, m_plan.height, extent(m_plan.depth + m_plan.layers)};
}

void Memory::writeGuards()
{
    if (m_front == 0)
        return;
    const std::string content = ndtune::guardContent(m_spec.name);
    const cl::CommandQueue& queue = m_context.queue;
    m_guardContent = cl::Buffer(m_context.context, CL_MEM_READ_ONLY, content.size());
    queue.enqueueWriteBuffer(m_guardContent, CL_TRUE, 0, content.size(), content.data());
    queue.enqueueFillBuffer(m_guarded, cl_uint{0}, 0, m_front);
    queue.enqueueWriteBuffer(m_guarded, CL_TRUE, m_front - guardBytes, guardBytes, content.data());
    queue.enqueueWriteBuffer(m_guarded, CL_TRUE, m_front + m_plan.bytes, guardBytes, &content[guardBytes]);
}

void Memory::declare(const ElementType& type)
{
    // A vector of three takes the room of four, and a store may put anything into the fourth.
    if (type.lanes == 3)
        m_paddingMask = std::string(3 * sizeOf(type.scalar), '\0') + std::string(sizeOf(type.scalar), '\1');
}

void Memory::fill(const cl::Buffer& buffer, std::string pattern) const
{
    // Drivers fill faster by words than by bytes, and NVIDIA's fills by bytes only within the first 4 GiB.
    while (pattern.size() < 4)
        pattern += pattern;
    const std::size_t tail = m_plan.bytes % pattern.size();
    if (tail != 0)
        m_context.queue.enqueueWriteBuffer(buffer, CL_TRUE, m_plan.bytes - tail, tail, pattern.data());
    if (tail == m_plan.bytes)
        return;
    const cl_int status = clEnqueueFillBuffer(m_context.queue(), buffer(), pattern.data(), pattern.size(), 0,
                                              m_plan.bytes - tail, 0, nullptr, nullptr);
    if (status != CL_SUCCESS)
        throw cl::Error(status, "clEnqueueFillBuffer");
}

void Memory::load(const cl::Buffer& content)
{
    if (m_image)
        m_context.queue.enqueueCopyBufferToImage(content, *m_image, 0, corner, region());
    else
        m_context.queue.enqueueCopyBuffer(content, m_buffer, 0, 0, m_plan.bytes);
}

void Memory::willChange()
{
    if (!m_pattern && m_initial() == nullptr)
        m_initial = duplicate();
    m_changed = true;
}

void Memory::keep()
{
    if (m_changed)
        m_kept = duplicate();
    m_changed = false;
}

void Memory::restore()
{
    if (!std::exchange(m_changed, false))
        return;
    if (m_kept() != nullptr)
        load(m_kept);
    else if (m_pattern)
        fill(m_buffer, *m_pattern);
    else
        load(m_initial);
}

void Memory::reset()
{
    m_changed = m_changed || m_kept() != nullptr;
    m_kept = cl::Buffer();
    restore();
}

void Memory::clear()
{
    fill(m_buffer, std::string(1, '\0'));
}

void Memory::overwrite(const cl::Buffer& content)
{
    willChange();
    load(content);
}

std::vector<cl::Event> Memory::refreshView()
{
    std::vector<cl::Event> copies;
    const std::size_t rowBytes = m_plan.width * m_plan.type.bytes();
    const bool packed = m_plan.rowPitch == rowBytes;
    if (!packed)
        m_context.queue.enqueueCopyBufferRect(m_viewed, m_buffer, viewedOrigin(), corner, {rowBytes, m_plan.height, 1},
                                              m_plan.rowPitch, 0, rowBytes, 0, nullptr, &copies.emplace_back());
    m_context.queue.enqueueCopyBufferToImage(packed ? m_viewed : m_buffer, *m_image, packed ? m_viewedOffset : 0,
                                             corner, region(), nullptr, &copies.emplace_back());
    return copies;
}

std::vector<cl::Event> Memory::storeView()
{
    std::vector<cl::Event> copies;
    const std::size_t rowBytes = m_plan.width * m_plan.type.bytes();
    const bool packed = m_plan.rowPitch == rowBytes;
    m_context.queue.enqueueCopyImageToBuffer(*m_image, packed ? m_viewed : m_buffer, corner, region(),
                                             packed ? m_viewedOffset : 0, nullptr, &copies.emplace_back());
    if (!packed)
        m_context.queue.enqueueCopyBufferRect(m_buffer, m_viewed, corner, viewedOrigin(), {rowBytes, m_plan.height, 1},
                                              rowBytes, 0, m_plan.rowPitch, 0, nullptr, &copies.emplace_back());
    return copies;
}

cl::array<cl::size_type, 3> Memory::viewedOrigin() const
{
    return {m_viewedOffset % m_plan.rowPitch, m_viewedOffset / m_plan.rowPitch, 0};
}

const cl::Buffer& Memory::asBuffer()
{
    if (m_buffer() == nullptr)
        m_buffer = cl::Buffer(m_context.context, CL_MEM_READ_WRITE, m_plan.bytes);
    if (m_image)
        m_context.queue.enqueueCopyImageToBuffer(*m_image, m_buffer, corner, region(), 0);
    return m_buffer;
}

cl::Buffer Memory::duplicate()
{
    cl::Buffer copy(m_context.context, CL_MEM_READ_WRITE, m_plan.bytes);
    m_context.queue.enqueueCopyBuffer(asBuffer(), copy, 0, 0, m_plan.bytes);
    return copy;
}

cl::Buffer Memory::restoredContent()
{
    if (!m_changed)
        return asBuffer();
    if (m_kept() != nullptr || !m_pattern)
        return m_kept() != nullptr ? m_kept : m_initial;
    cl::Buffer filled(m_context.context, CL_MEM_READ_WRITE, m_plan.bytes);
    fill(filled, *m_pattern);
    return filled;
}

std::string Memory::read()
{
    return readBuffer(m_context, asBuffer(), m_plan.bytes);
}

std::string Memory::readInitial()
{
    if (m_pattern)
        return initialContent(m_spec, m_plan);
    return m_initial() != nullptr ? readBuffer(m_context, m_initial, m_plan.bytes) : read();
}

BufferData Memory::describe(std::string bytes) const
{
    const bool picture = !m_plan.layout.empty();
    return {m_spec.name,   toString(m_plan.type), picture ? m_plan.width : 0, picture ? m_plan.height : 0,
            m_plan.layout, std::move(bytes)};
}

std::string readBuffer(const Context& context, const cl::Buffer& buffer, std::size_t bytes)
{
    std::string content(bytes, '\0');
    if (bytes != 0)
        context.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, content.data());
    return content;
}

} // namespace ndtune
