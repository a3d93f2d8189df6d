#include "engine/analyser/groupuses.h"

#include <algorithm>
#include <set>

namespace ndtune {

namespace {

std::optional<GroupUse::Kind> groupUseOf(const std::string& function)
{
    using enum GroupUse::Kind;
    static const std::map<std::string, GroupUse::Kind> kinds{
        {"get_local_id", LocalId},     {"get_local_linear_id", LocalId},       {"get_group_id", GroupId},
        {"get_local_size", LocalSize}, {"get_enqueued_local_size", LocalSize}, {"get_num_groups", GroupCount},
        {"barrier", Barrier},          {"work_group_barrier", Barrier}};
    if (const auto found = kinds.find(function); found != kinds.end())
        return found->second;
    if (function.find("sub_group") != std::string::npos)
        return SubGroup;
    return function.find("work_group_") != std::string::npos ? std::optional(WorkGroupFunction) : std::nullopt;
}

class NamedUseReader {
public:
    explicit NamedUseReader(KernelFacts& facts) : m_facts(facts) {}

    std::map<const void*, std::size_t> localArrays;

    void read(const Cursor& function)
    {
        if (!m_seen.insert(function.id()).second)
            return;
        function.walk([&](const Cursor& node) {
            if (node.kind() == CXCursor_CallExpr)
                readCall(node);
            else if (node.kind() == CXCursor_VarDecl && node.type().space() == SyntaxType::Space::Local)
                readLocalArray(node);
            return true;
        });
    }

private:
    void readCall(const Cursor& call)
    {
        if (const Cursor function = call.definition(); function.kind() == CXCursor_FunctionDecl)
            return read(function);
        const std::string name = call.name();
        if (const auto kind = groupUseOf(name))
            m_facts.groupUses.push_back({*kind, name, call.place()});
        if (name.starts_with("atomic_") || name.starts_with("atom_"))
            m_facts.atomics.push_back(call.place());
        if (name.starts_with("get_") && name.ends_with("_id") && call.arguments().size() == 1) {
            const std::int64_t axis = call.arguments()[0].integer().value_or(0);
            if (axis == 1 || axis == 2)
                m_facts.dimensions = std::max(m_facts.dimensions, static_cast<unsigned>(axis) + 1);
        }
    }

    void readLocalArray(const Cursor& variable)
    {
        LocalArray array{.name = variable.name(), .bytes = variable.type().bytes(), .place = variable.place()};
        for (SyntaxType type = variable.type(); type.isArray(); type = type.pointee())
            array.extents.push_back(static_cast<std::uint64_t>(clang_getArraySize(type.raw())));
        localArrays[variable.id()] = m_facts.localArrays.size();
        m_facts.localArrays.push_back(array);
        m_facts.groupUses.push_back({GroupUse::Kind::LocalMemory, array.name, array.place});
    }

    KernelFacts& m_facts;
    std::set<const void*> m_seen;
};

} // namespace

std::map<const void*, std::size_t> addNamedUses(const Cursor& kernel, KernelFacts& facts)
{
    NamedUseReader reader(facts);
    reader.read(kernel);
    return reader.localArrays;
}

void refineGroupUses(const IndexModel& model, KernelFacts& facts)
{
    using enum IndexSymbol::Kind;
    std::set<IndexSymbol::Kind> used;
    for (const std::size_t number : model.used) {
        const IndexSymbol& symbol = model.symbols[number];
        used.insert(symbol.kind);
        // An axis may reach get_global_id as a helper's argument.
        if (symbol.kind <= GroupId)
            facts.dimensions = std::max(facts.dimensions, static_cast<unsigned>(symbol.index) + 1);
    }
    std::erase_if(facts.groupUses, [&](const GroupUse& use) {
        constexpr std::array kinds{LocalId, LocalSize, GroupId, GroupCount};
        const auto index = static_cast<std::size_t>(use.kind);
        return model.complete && index < kinds.size() && !used.contains(kinds[index]);
    });
    for (std::size_t index = 0; index < facts.arguments.size(); ++index) {
        const ArgumentFacts& argument = facts.arguments[index];
        const auto isOwn = [&](const IndexedAccess& access) { return !access.isLocalArray && access.target == index; };
        const auto first = std::ranges::find_if(model.accesses, isOwn);
        if (argument.kind == ArgumentFacts::Kind::Local && (first != model.accesses.end() || !model.complete))
            facts.groupUses.push_back({GroupUse::Kind::LocalMemory, argument.name,
                                       first != model.accesses.end() ? first->place : facts.place});
        const auto isPerGroup = [&](const IndexedAccess& access) {
            const Polynomial& at = access.position.front();
            return isOwn(access) && access.writes && model.dependsOn(at, GroupId) && !model.dependsOn(at, LocalId) &&
                   !model.dependsOn(at, GlobalId);
        };
        if (argument.kind == ArgumentFacts::Kind::Buffer && std::ranges::any_of(model.accesses, isPerGroup))
            facts.perGroupOutputs.push_back(index);
    }
}

} // namespace ndtune
