#include "engine/table/mnn/mnncache.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/hash.h"

#include <algorithm>
#include <map>
#include <set>

namespace ndtune::mnn {

namespace {

/// MNN compares the md5 of every GEMM row with that of this program.
constexpr const char* gemmProgram = "matmul_params_buf";

std::string digestOf(const Node& node)
{
    std::string text;
    for (const Node::Slot& slot : node.slots) {
        text += std::to_string(static_cast<int>(slot.member)) + contentHash(slot.bytes);
        for (const Node& table : slot.tables)
            text += digestOf(table);
    }
    return contentHash(text);
}

/// What MNN looks an entry of the list up by.
std::string identityOf(const Node& entry, Member list)
{
    if (list == Member::Operators)
        return digestOf(entry);
    std::string identity;
    for (const Member member : {Member::Name, Member::GlobalSize, Member::Program, Member::Kernel, Member::Options,
                                Member::GemmShape, Member::Md5})
        identity += contentHash(entry.text(member));
    return identity;
}

void addMissing(Node& node, const Node& other, Member list)
{
    std::set<std::string> held;
    for (const Node& entry : node.tables(list))
        held.insert(identityOf(entry, list));
    for (const Node& entry : other.tables(list)) {
        if (!held.contains(identityOf(entry, list)))
            node.slot(list).tables.push_back(entry);
    }
}

void listContents(std::vector<TableContent>& contents, const Node& node, const std::string& device, Member list,
                  ContentKind kind)
{
    std::map<std::pair<std::string, std::string>, TableContent> parts;
    for (const Node& entry : node.tables(list)) {
        const std::string program = list == Member::Gemms ? gemmProgram : entry.text(Member::Program);
        const std::string& hash = entry.text(Member::Md5);
        TableContent& part =
            parts.try_emplace({program, hash}, TableContent{kind, device, program, hash}).first->second;
        ++part.count;
        part.bytes += entry.byteCount();
        part.digest = contentHash(part.digest + digestOf(entry));
    }
    for (auto& [identity, part] : parts)
        contents.push_back(std::move(part));
}

} // namespace

void Cache::add(const Cache& other)
{
    if (other.schema != schema)
        throw InputError(
            formatText("a cache of {} cannot be joined with one of {}", schema->releases, other.schema->releases));
    addMissing(root, other.root, Member::Operators);
    std::map<std::string, std::size_t> places;
    for (const Backend& backend : backends)
        places.emplace(backend.device, places.size());
    for (const Backend& theirs : other.backends) {
        if (!places.contains(theirs.device)) {
            backends.push_back(theirs);
            continue;
        }
        Node& ours = backends[places[theirs.device]].node;
        // Another driver's binaries would pass for this one's.
        if (ours.text(Member::Driver) == theirs.node.text(Member::Driver))
            addMissing(ours, theirs.node, Member::Binaries);
        for (const Member list : {Member::Tunings, Member::Gemms, Member::Presets})
            addMissing(ours, theirs.node, list);
    }
}

std::vector<TableContent> Cache::contents() const
{
    std::vector<TableContent> found;
    for (const auto& [device, node] : backends) {
        listContents(found, node, device, Member::Binaries, ContentKind::Binaries);
        listContents(found, node, device, Member::Tunings, ContentKind::Rows);
        listContents(found, node, device, Member::Gemms, ContentKind::GemmRows);
        listContents(found, node, device, Member::Presets, ContentKind::Presets);
    }
    listContents(found, root, "", Member::Operators, ContentKind::Operators);
    return found;
}

} // namespace ndtune::mnn
