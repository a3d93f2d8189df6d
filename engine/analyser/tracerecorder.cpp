#include "engine/analyser/tracerecorder.h"

#include "engine/data/elementtype.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ndtune {

namespace {

std::uint64_t changedBytes(const unsigned char* old, const MemoryEvent& event)
{
    if (event.kind == AccessKind::Atomic)
        return ~std::uint64_t{0};
    std::uint64_t changed = 0;
    for (std::size_t index = 0; index < event.bytes; ++index)
        changed |= std::uint64_t{old[index] != event.stored[index]} << index % 64;
    return changed;
}

bool holdsNotFinite(std::string_view bytes)
{
    for (; bytes.size() >= sizeof(float); bytes.remove_prefix(sizeof(float))) {
        if (!std::isfinite(loadScalar(Scalar::Float, bytes.data())))
            return true;
    }
    return false;
}

MemorySpace spaceOf(unsigned addressSpace, LLVMValueRef variable)
{
    if (addressSpace != oclgrind::AddrSpaceGlobal)
        return addressSpace == oclgrind::AddrSpaceLocal ? MemorySpace::Local : MemorySpace::Private;
    return variable != nullptr && LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == oclgrind::AddrSpaceConstant
               ? MemorySpace::Constant
               : MemorySpace::Global;
}

} // namespace

AccessRecorder::AccessRecorder(const KernelCode& code, TraceMemory& memory, TraceLog& log)
    : m_code(code), m_memory(memory), m_log(log)
{
}

std::size_t AccessRecorder::baseOf(const MemoryEvent& event, StepSites& known) const
{
    // Private arrays lie only 4 GiB apart, which a wild index can cross.
    if (event.memory.getAddressSpace() == oclgrind::AddrSpacePrivate) {
        auto& array = known.privateArray[static_cast<std::size_t>(event.kind)];
        if (!array)
            array = accessedVariable(position.step->instruction, oclgrind::AddrSpacePrivate, event.kind);
        if (*array != nullptr)
            return position.item->getOperand(irValue(*array)).getPointer();
    }
    // An address holds a buffer's number and an offset. A negative offset borrows from the number.
    const std::size_t mask = event.memory.extractOffset(~std::size_t{0});
    return (event.address + mask / 2) & ~mask;
}

std::uint32_t AccessRecorder::siteOf(const MemoryEvent& event, std::size_t base, StepSites& known)
{
    const unsigned addressSpace = event.memory.getAddressSpace();
    for (const KnownSite& each : known.sites) {
        if (each.kind == event.kind && each.base == base && each.addressSpace == addressSpace)
            return each.site;
    }
    // A kernel may swap two local arrays between its passes.
    const auto isReached = [&](LLVMValueRef array) {
        return addressSpace == oclgrind::AddrSpaceLocal &&
               (LLVMIsAGlobalVariable(array) != nullptr || LLVMIsAArgument(array) != nullptr) &&
               position.item->getOperand(irValue(array)).getPointer() == base;
    };
    LLVMValueRef variable = accessedVariable(position.step->instruction, addressSpace, event.kind, isReached);
    const auto index = addressSpace == oclgrind::AddrSpaceGlobal ? m_memory.find(base) : std::nullopt;
    const bool isImage = position.step->kind == CodeStep::Kind::ImageAccess;
    const TracedMemory* memory = index ? &m_memory.described()[*index] : nullptr;
    m_log.sites.push_back(
        {.id = position.step->number << 32 | index.value_or(0) << 2 | static_cast<unsigned>(event.kind),
         .place = m_code.placeOf(position.step->instruction),
         .buffer = memory != nullptr ? memory->name : variableName(variable),
         .bufferBytes = event.memory.isAddressValid(base) ? event.memory.getBuffer(base)->size : 0,
         .space = isImage ? MemorySpace::Image : spaceOf(addressSpace, variable),
         .kind = event.kind,
         .bytes = static_cast<std::uint32_t>(isImage && memory != nullptr ? memory->image.pixelBytes : event.bytes),
         .addressFromData = position.step->addressFromData});
    const auto object = m_objects.try_emplace({addressSpace, base}, static_cast<std::uint32_t>(m_objects.size()));
    m_log.targets.push_back({object.first->second, index});
    const auto site = static_cast<std::uint32_t>(m_log.sites.size() - 1);
    known.sites.push_back({event.kind, addressSpace, base, site});
    return site;
}

void AccessRecorder::record(const MemoryEvent& event)
{
    if (event.bytes == 0)
        return;
    StepSites& known = m_steps[position.step];
    const std::size_t base = baseOf(event, known);
    LoggedAccess access = position.access;
    access.site = siteOf(event, base, known);
    access.offset = static_cast<std::int64_t>(event.address - base);
    access.bytes = static_cast<std::uint32_t>(event.bytes);
    const AccessSite& site = m_log.sites[access.site];
    access.inBounds = access.offset >= 0 && event.address - base + event.bytes <= site.bufferBytes;
    loadFailed = loadFailed || (!access.inBounds && event.kind == AccessKind::Load);
    if (access.inBounds) {
        const auto& memory = m_log.targets[access.site].memory;
        filledPages += memory ? m_memory.prepare(*memory, event.address - base, event.bytes) : 0;
        auto* old = static_cast<unsigned char*>(event.memory.getPointer(event.address));
        access.changed = event.kind != AccessKind::Load ? changedBytes(old, event) : 0;
        if (access.changed != 0 && event.memory.getAddressSpace() == oclgrind::AddrSpaceGlobal)
            m_memory.remember({old, event.bytes});
        if (memory && event.kind == AccessKind::Store) {
            const std::string_view stored(reinterpret_cast<const char*>(event.stored), event.bytes);
            auto& [offset, bytes] = m_lastStores[access.site];
            access.repeatsLastStore = stored == bytes && access.offset != offset;
            access.storesNotFinite = holdsNotFinite(stored);
            offset = access.offset;
            bytes = stored;
        }
    }
    if (position.step->column != nullptr && (site.space == MemorySpace::Local || site.space == MemorySpace::Private))
        access.pastRow = position.item->getOperand(irValue(position.step->column)).getUInt() >= position.step->columns;
    // Oclgrind reads a pixel channel by channel.
    if (site.space == MemorySpace::Image) {
        if (std::exchange(m_imageAccessIsLogged, true))
            return;
        access.offset -= access.offset % site.bytes;
        access.bytes = site.bytes;
    }
    position.group->accesses.push_back(access);
}

void AccessRecorder::checkImageAccess()
{
    m_imageAccessIsLogged = false;
    LLVMValueRef call = position.step->instruction;
    const auto argument = [&](unsigned index) {
        return position.item->getOperand(irValue(LLVMGetOperand(call, index)));
    };
    const bool reads = irCallee(call).starts_with("read");
    const bool hasSampler = reads && LLVMGetNumArgOperands(call) > 2;
    // With an addressing mode every coordinate is defined.
    if (hasSampler && (LLVMConstIntGetZExtValue(reinterpret_cast<LLVMValueRef>(argument(1).getPointer())) &
                       (CLK_ADDRESS_MASK | CLK_NORMALIZED_COORDS_TRUE)) != 0)
        return;
    const auto& image = *reinterpret_cast<const oclgrind::Image*>(argument(0).getPointer());
    const cl_image_desc& shape = image.desc;
    const bool isRows = shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const Size3 extents{shape.image_width, isRows ? shape.image_array_size : shape.image_height,
                        shape.image_depth * shape.image_array_size};
    const unsigned at = hasSampler ? 2 : 1;
    const oclgrind::TypedValue coordinates = argument(at);
    const bool isWhole = LLVMGetTypeKind(irScalar(LLVMTypeOf(LLVMGetOperand(call, at)))) == LLVMIntegerTypeKind;
    double pixel = 0;
    bool inside = true;
    for (unsigned axis = std::min(coordinates.num, 3U); axis-- > 0;) {
        const double coordinate =
            isWhole ? static_cast<double>(coordinates.getSInt(axis)) : std::floor(coordinates.getFloat(axis));
        inside = inside && coordinate >= 0 && coordinate < static_cast<double>(extents[axis]);
        pixel = pixel * static_cast<double>(extents[axis]) + coordinate;
    }
    if (inside)
        return;
    const MemoryEvent event{m_memory.global(), reads ? AccessKind::Load : AccessKind::Store};
    LoggedAccess access = position.access;
    access.site = siteOf(event, image.address, m_steps[position.step]);
    access.bytes = m_log.sites[access.site].bytes;
    access.offset = std::abs(pixel) < 0x1p40 ? static_cast<std::int64_t>(pixel) * access.bytes : 0;
    access.inBounds = false;
    position.group->accesses.push_back(access);
    m_imageAccessIsLogged = true;
}

} // namespace ndtune
