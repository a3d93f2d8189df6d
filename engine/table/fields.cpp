#include "engine/table/fields.h"

#include "engine/table/limits.h"

namespace ndtune {

namespace {

/// Clears the members, and says whether any of them was set.
template <auto... members>
bool clearMembers(Row& row)
{
    const auto clear = []<typename Type>(Type& member) { return member != Type{} && (member = Type{}, true); };
    return (0 + ... + clear(row.*members)) > 0;
}

struct FieldInfo {
    const char* phrase;
    bool (*clear)(Row&);
};

constexpr FieldInfo fieldInfos[fieldCount] = {
    {"the parameters", clearMembers<&Row::parameters>},
    {"the batch size modifier (wbsm)", clearMembers<&Row::wbsm>},
    {"the device and driver", clearMembers<&Row::device, &Row::driver>},
    {"the global size", clearMembers<&Row::gws>},
    {"the times, source hash and verified mark", clearMembers<&Row::timeMs, &Row::sourceHash, &Row::program,
                                                              &Row::verified, &Row::baselineMs, &Row::argumentsHash>},
    {"the baseline's time and verified mark", clearMembers<&Row::verified, &Row::baselineMs, &Row::argumentsHash>},
    {"the leave to exceed a kernel's limit or override a program",
     clearMembers<&Row::aboveKernelLimit, &Row::overridesProgram>},
    {"the rule for other sizes", clearMembers<&Row::rule>},
    {"the rewritten kernel", clearMembers<&Row::rewrite>},
};

} // namespace

void keepOnly(Row& row, Fields kept)
{
    for (std::size_t field = 0; field < fieldCount; ++field) {
        if (!kept.has(static_cast<Field>(field)))
            fieldInfos[field].clear(row);
    }
}

void Losses::add(const Row& row, Fields kept)
{
    Row rest = row;
    for (std::size_t field = 0; field < fieldCount; ++field)
        m_counts[field] += !kept.has(static_cast<Field>(field)) && fieldInfos[field].clear(rest);
}

std::vector<std::string> Losses::phrases() const
{
    std::vector<std::string> phrases;
    for (std::size_t field = 0; field < fieldCount; ++field) {
        if (m_counts[field] > 0)
            phrases.push_back(fieldInfos[field].phrase + (" of " + countOf(m_counts[field])));
    }
    return phrases;
}

} // namespace ndtune
