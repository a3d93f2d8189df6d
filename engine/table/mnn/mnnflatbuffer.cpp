#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/table/mnn/mnnnode.h"

#include <flatbuffers/flatbuffers.h>

namespace ndtune::mnn {

namespace {

namespace fb = flatbuffers;
using SlotType = SlotSchema::Type;

fb::voffset_t fieldOf(std::size_t slot)
{
    return fb::FieldIndexToOffset(static_cast<fb::voffset_t>(slot));
}

class FlatReader {
public:
    explicit FlatReader(const std::string& bytes)
        : m_start(reinterpret_cast<const std::uint8_t*>(bytes.data())),
          m_verifier(m_start, bytes.size(), {.max_tables = maxCacheTables + 1}), m_bytesLeft(maxSharing * bytes.size())
    {
    }

    /// `link` is where the offset of the table lies.
    Node readTable(const std::uint8_t* link, const TableSchema& schema)
    {
        if (++m_tables > maxCacheTables)
            throw InputError(formatText("it has more than the limit of {} tables", maxCacheTables));
        const fb::uoffset_t offset = m_verifier.VerifyOffset(static_cast<std::size_t>(link - m_start));
        const auto* table = reinterpret_cast<const fb::Table*>(link + offset);
        if (offset == 0 || !table->VerifyTableStart(m_verifier))
            throw InputError(formatText("{} lies outside the file", schema.title));
        spend(sizeof(fb::soffset_t));
        const std::size_t vtableBytes = fb::ReadScalar<fb::voffset_t>(table->GetVTable());
        if (vtableBytes > fieldOf(maxSlots))
            throw InputError(formatText("{} has more than {} slots", schema.title, maxSlots));
        Node node;
        for (std::size_t index = 0; index < schema.slots.size() || fieldOf(index) < vtableBytes; ++index) {
            const auto fail = [&](const char* cause) {
                throw InputError(formatText("slot {} of {} {}", index, schema.title, cause));
            };
            const bool known = index < schema.slots.size();
            if (!table->CheckField(fieldOf(index))) {
                if (known && schema.slots[index].required)
                    fail("is missing");
            } else if (!known) {
                fail("is unknown");
            } else if (!readSlot(*table, fieldOf(index), schema.slots[index], node.slot(schema.slots[index].member))) {
                fail("runs past the end of the file, or has another type");
            }
        }
        m_verifier.EndTable();
        return node;
    }

    const std::uint8_t* start() const { return m_start; }

private:
    /// Tables may share a value, which is then copied for each. MNN shares none.
    static constexpr std::uint64_t maxSharing = 8;
    static constexpr std::size_t maxSlots = 64;

    void spend(std::uint64_t bytes)
    {
        if (bytes > m_bytesLeft)
            throw InputError(formatText("its shared values unfold to more than {} times its size", maxSharing));
        m_bytesLeft -= bytes;
    }

    bool readSlot(const fb::Table& table, fb::voffset_t field, const SlotSchema& schema, Node::Slot& slot)
    {
        constexpr std::size_t word = sizeof(std::uint32_t);
        if (schema.type == SlotType::Number) {
            if (!table.VerifyField<std::uint32_t>(m_verifier, field, word))
                return false;
            slot.bytes.assign(reinterpret_cast<const char*>(table.GetAddressOf(field)), word);
            return true;
        }
        if (!table.VerifyOffset(m_verifier, field))
            return false;
        const std::size_t width = schema.type == SlotType::Bytes || schema.type == SlotType::Text ? 1 : word;
        const auto* vector = table.GetPointer<const std::uint8_t*>(field);
        if (schema.type == SlotType::Text ? !m_verifier.VerifyString(table.GetPointer<const fb::String*>(field))
                                          : !m_verifier.VerifyVectorOrString(vector, width))
            return false;
        const std::size_t count = fb::ReadScalar<fb::uoffset_t>(vector);
        spend(count * width);
        if (schema.type == SlotType::Tables) {
            for (std::size_t index = 1; index <= count; ++index)
                slot.tables.push_back(readTable(vector + index * word, *schema.element));
            return true;
        }
        slot.bytes.assign(reinterpret_cast<const char*>(vector + word), count * width);
        // To the verifier, a list of numbers can pass for text.
        return schema.type != SlotType::Text ||
               (slot.bytes.find('\0') == std::string::npos && !(schema.required && slot.bytes.empty()));
    }

    const std::uint8_t* m_start;
    fb::Verifier m_verifier;
    std::uint64_t m_bytesLeft;
    std::uint32_t m_tables = 0;
};

fb::Offset<void> writeTable(fb::FlatBufferBuilder& builder, const Node& node, const TableSchema& schema)
{
    // A table's vectors and strings must be finished before the table is begun.
    std::vector<fb::Offset<void>> offsets(schema.slots.size());
    for (std::size_t index = 0; index < offsets.size(); ++index) {
        const auto& [member, type, element, required] = schema.slots[index];
        const Node::Slot* slot = node.find(member);
        if (!slot)
            continue;
        if (type == SlotType::Text) {
            offsets[index] = builder.CreateString(slot->bytes).Union();
        } else if (type == SlotType::Numbers) {
            offsets[index] = builder.CreateVector(node.numbers(member)).Union();
        } else if (type == SlotType::Bytes) {
            const auto* bytes = reinterpret_cast<const std::uint8_t*>(slot->bytes.data());
            offsets[index] = builder.CreateVector(bytes, slot->bytes.size()).Union();
        } else if (type == SlotType::Tables) {
            std::vector<fb::Offset<void>> tables;
            for (const Node& table : slot->tables)
                tables.push_back(writeTable(builder, table, *element));
            offsets[index] = builder.CreateVector(tables).Union();
        }
    }
    const fb::uoffset_t start = builder.StartTable();
    for (std::size_t index = 0; index < offsets.size(); ++index) {
        const SlotSchema& slot = schema.slots[index];
        if (slot.type == SlotType::Number && node.find(slot.member))
            builder.AddElement(fieldOf(index), node.numbers(slot.member).front());
        else
            builder.AddOffset(fieldOf(index), offsets[index]);
    }
    return builder.EndTable(start);
}

} // namespace

Node readFlatBuffer(const std::string& bytes, const TableSchema& root)
{
    FlatReader reader(bytes);
    return reader.readTable(reader.start(), root);
}

std::string writeFlatBuffer(const Node& node, const TableSchema& root)
{
    fb::FlatBufferBuilder builder;
    builder.Finish(writeTable(builder, node, root));
    return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

} // namespace ndtune::mnn
