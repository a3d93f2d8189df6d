#include "engine/problem/doubts.h"

#include "engine/base/files.h"
#include "engine/base/hash.h"
#include "engine/problem/document.h"
#include "engine/problem/problem.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Its keys and values, whatever their layout and comments.
std::string writtenValues(const Node* node)
{
    if (node == nullptr)
        return "";
    std::string text = node->key + (node->kind == Node::Kind::Scalar ? "=" + toString(node->value) : "") + "(";
    for (const Node& child : node->children)
        text += writtenValues(&child);
    return text + ")";
}

/// The entries of [sizes] that a stage's `local` consists of.
std::vector<const Node*> sizesInLocal(const Node& root)
{
    std::vector<const Node*> found;
    const Node* sizes = root.find("sizes");
    for (const Node& stage : root.itemsOf("stages")) {
        const Node* local = stage.find("local");
        for (const Node& item : local != nullptr && sizes != nullptr ? local->itemsOrSelf() : std::vector<Node>()) {
            if (const Node* size = item.isText() ? sizes->find(item.text()) : nullptr)
                found.push_back(size);
        }
    }
    return found;
}

} // namespace

std::string toString(Doubt::Kind kind)
{
    return kind == Doubt::Kind::Work ? "work" : "local";
}

std::string doubtedPartHash(const Node& root, Doubt::Kind kind)
{
    constexpr std::size_t digits = 8;
    const bool isWork = kind == Doubt::Kind::Work;
    std::string text;
    for (const char* key : isWork ? std::vector{"options", "defines", "buffers", "images"} : std::vector{"parameters"})
        text += writtenValues(root.find(key));
    for (const Node& stage : root.itemsOf("stages")) {
        for (const char* key : isWork ? std::vector{"global", "offset", "local", "args", "options", "defines"}
                                      : std::vector{"local", "default_local"})
            text += writtenValues(stage.find(key));
    }
    for (const Node* size : sizesInLocal(root))
        text += writtenValues(size);
    return contentHash(text).substr(0, digits);
}

std::optional<Doubt> standingDoubt(const Node& root, Doubt::Kind kind)
{
    const Node* doubts = root.find("doubts");
    if (doubts == nullptr)
        return std::nullopt;
    doubts->allowKeys("work local");
    const Node* node = doubts->find(toString(kind));
    if (node == nullptr)
        return std::nullopt;
    node->allowKeys("text about");
    Doubt doubt{kind, node->at("text").text(), node->at("about").text(), node->place};
    if (doubt.about != doubtedPartHash(root, kind))
        return std::nullopt;
    return doubt;
}

std::optional<Doubt> standingDoubt(const Problem& problem, Doubt::Kind kind)
{
    const auto file = problem.files.files().find(problem.path);
    // Real input may be all that the draft lacked.
    if (file == problem.files.files().end() || (kind == Doubt::Kind::Work && !problem.inputs.empty()))
        return std::nullopt;
    const std::string text = decodeText(*file->second.bytes, problem.path);
    // A pipeline asks once for each stage, and its file may be long.
    if (text.find("doubts") == std::string::npos)
        return std::nullopt;
    const Node root = parseToml(text, problem.path);
    const auto isSet = [&](const Node* size) { return problem.settings.contains(size->key); };
    return std::ranges::any_of(sizesInLocal(root), isSet) ? std::nullopt : standingDoubt(root, kind);
}

} // namespace ndtune
