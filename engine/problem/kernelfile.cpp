#include "engine/problem/kernelfile.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/data/elementtype.h"
#include "engine/problem/includes.h"
#include "engine/problem/sourcetokens.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace ndtune {

namespace {

using Kind = KernelSignature::Argument::Kind;

constexpr std::size_t maxKernels = 2000;
constexpr std::size_t maxStructureBytes = 1 << 16;

/// OpenCL's keywords have a second spelling that starts with two underscores.
bool isKeyword(std::string_view token, std::initializer_list<std::string_view> keywords)
{
    return std::ranges::find(keywords, token.substr(token.starts_with("__") ? 2 : 0)) != keywords.end();
}

bool isAttribute(std::string_view token)
{
    return isKeyword(token, {"attribute__", "attribute"});
}

/// The name of a type in a problem file.
std::string plainType(const std::string& type)
{
    if (type == "size_t" || type == "ptrdiff_t")
        return type == "size_t" ? "ulong" : "long";
    return type.starts_with("atomic_") && parseElementType(type.substr(7)) ? type.substr(7) : type;
}

/// One declared name: an argument, a member or a typedef.
struct Declaration {
    std::string name;
    std::string type;
    bool pointer = false;
    bool local = false;
    bool readOnly = false;
    bool writes = false;
    std::size_t elements = 1; ///< of an array; 0 where they cannot be told
    bool array = false;
};

/// Zeros where it cannot be told.
struct Layout {
    std::size_t bytes = 0;
    std::size_t alignment = 0;
};

std::size_t aligned(std::size_t offset, std::size_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

/// Reads a source's declarations from top to bottom.
class DeclarationReader {
public:
    explicit DeclarationReader(SourceTokens tokens) : m_tokens(tokens) {}

    std::vector<KernelSignature> kernels()
    {
        std::vector<KernelSignature> found;
        std::size_t start = 0;
        // A function's name is the last word with brackets before its body; attributes may stand around it.
        std::size_t open = 0;
        for (std::size_t at = 0, next = 0; at < m_tokens.size(); at = next) {
            const std::string& token = m_tokens[at];
            next = pastGroup(m_tokens, at);
            if (token == "typedef" || isKeyword(token, {"kernel"})) {
                start = at;
                open = 0;
            } else if (token == "(" && at > 0 && !isAttribute(m_tokens[at - 1])) {
                open = at;
            } else if (token == ";") {
                readType(m_tokens.subspan(start, at - start));
            } else if (token == "{" && open != 0) {
                const std::string& name = m_tokens[open - 1];
                const unsigned dimensions = m_dimensions[name] = dimensionsOf(m_tokens.subspan(at, next - at));
                if (isKeyword(m_tokens[start], {"kernel"}) && isIdentifier(name))
                    found.push_back({name, argumentsAt(open), dimensions});
            }
            if (token == ";" || (token == "{" && open != 0)) {
                start = next;
                open = 0;
            }
        }
        return found;
    }

private:
    /// What stands between the bracket at `open` and its partner.
    static SourceTokens inside(SourceTokens tokens, std::size_t open)
    {
        return tokens.subspan(open + 1, std::max(pastGroup(tokens, open), open + 2) - open - 2);
    }

    unsigned dimensionsOf(SourceTokens body) const
    {
        unsigned dimensions = 1;
        for (std::size_t at = 0; at + 2 < body.size(); ++at) {
            if (body[at + 1] != "(")
                continue;
            if (const auto called = m_dimensions.find(body[at]); called != m_dimensions.end())
                dimensions = std::max(dimensions, called->second);
            if (!body[at].starts_with("get_") || !body[at].ends_with("_id"))
                continue;
            constexpr std::size_t longestAxis = 8;
            const auto axis =
                constantOf(inside(body.subspan(at, std::min(body.size() - at, longestAxis)), 1)).value_or(0);
            if (axis == 1 || axis == 2)
                dimensions = std::max(dimensions, static_cast<unsigned>(axis) + 1);
        }
        return dimensions;
    }

    static std::size_t timesExtent(std::size_t elements, SourceTokens extent)
    {
        const auto count = static_cast<std::size_t>(
            std::clamp<std::int64_t>(constantOf(extent).value_or(0), 0, maxStructureBytes + 1));
        return elements * count > maxStructureBytes ? 0 : elements * count;
    }

    Declaration declarationOf(SourceTokens tokens) const
    {
        Declaration declared;
        std::vector<std::string> words;
        bool isUnsigned = false;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const std::string& token = tokens[at];
            if (token == "[") {
                declared.array = true;
                declared.elements = timesExtent(declared.elements, inside(tokens, at));
            }
            if (isAttribute(token) || token == "[" || token == "{")
                at = pastGroup(tokens, isAttribute(token) ? at + 1 : at) - 1;
            else if (token == "*")
                declared.pointer = true;
            else if (isKeyword(token, {"const", "constant", "read_only"}))
                declared.readOnly = declared.readOnly || !declared.pointer;
            else if (isKeyword(token, {"write_only", "read_write"}))
                declared.writes = true;
            else if (isKeyword(token, {"local", "unsigned"}))
                (token == "unsigned" ? isUnsigned : declared.local) = true;
            else if (isIdentifier(token) && !isKeyword(token, {"global", "private", "restrict", "restrict__",
                                                               "volatile", "struct", "union", "signed"}))
                words.push_back(token == "enum" ? "int" : plainType(token));
        }
        if (!words.empty()) {
            declared.name = words.back();
            words.pop_back();
        }
        // The other words may be macros that only the build's options define.
        const auto known = std::ranges::find_if(words, [&](const std::string& word) {
            return parseElementType(word) || m_typedefs.contains(word) || m_structures.contains(word);
        });
        declared.type = (isUnsigned ? "u" : "") + (known != words.end() ? *known
                                                   : words.empty()      ? "int"
                                                                        : words.front());
        return resolved(declared);
    }

    Declaration resolved(Declaration declared) const
    {
        const auto found = m_typedefs.find(declared.type);
        if (found == m_typedefs.end())
            return declared;
        const Declaration& meaning = found->second;
        declared.type = meaning.type;
        declared.readOnly = (declared.readOnly && !meaning.pointer) || meaning.readOnly;
        declared.pointer = declared.pointer || meaning.pointer;
        declared.local = declared.local || meaning.local;
        declared.elements = std::min(declared.elements * meaning.elements, maxStructureBytes + 1);
        return declared;
    }

    Layout layoutOf(const std::string& type) const
    {
        if (const auto element = parseElementType(type))
            return {element->bytes(), element->bytes()};
        const auto found = m_structures.find(type);
        return found == m_structures.end() ? Layout() : found->second;
    }

    Layout layoutOfMembers(SourceTokens members, bool isUnion) const
    {
        Layout whole{0, 1};
        for (const SourceTokens line : splitTokens(members, ";")) {
            if (line.empty())
                continue;
            const auto names = splitTokens(line, ",");
            const Declaration first = declarationOf(names.front());
            const Layout layout = layoutOf(first.type);
            for (const SourceTokens& name : names) {
                const Declaration member = &name == names.data() ? first : declarationOf(name);
                if (layout.bytes == 0 || member.elements == 0 || member.pointer || whole.bytes > maxStructureBytes)
                    return {};
                whole.bytes = std::max(whole.bytes, (isUnion ? 0 : aligned(whole.bytes, layout.alignment)) +
                                                        layout.bytes * member.elements);
                whole.alignment = std::max(whole.alignment, layout.alignment);
            }
        }
        return whole.bytes > maxStructureBytes ? Layout()
                                               : Layout{aligned(whole.bytes, whole.alignment), whole.alignment};
    }

    /// Notes a typedef or a structure, if the declaration is one.
    void readType(SourceTokens tokens)
    {
        const bool isTypedef = !tokens.empty() && tokens[0] == "typedef";
        tokens = tokens.subspan(isTypedef ? 1 : 0);
        const auto brace = static_cast<std::size_t>(std::ranges::find(tokens, "{") - tokens.begin());
        if (brace < tokens.size() && (tokens[0] == "struct" || tokens[0] == "union")) {
            // An attribute or a nested definition lays the members out otherwise.
            const bool plain = std::ranges::none_of(tokens, isAttribute) && std::ranges::count(tokens, "{") == 1;
            const Layout layout = plain ? layoutOfMembers(inside(tokens, brace), tokens[0] == "union") : Layout();
            if (brace == 2)
                m_structures[tokens[1]] = layout;
            if (isTypedef)
                m_structures[tokens.back()] = layout;
        } else if (isTypedef) {
            const Declaration declared = declarationOf(tokens);
            m_typedefs[declared.name] = declared;
        }
    }

    std::vector<KernelSignature::Argument> argumentsAt(std::size_t open) const
    {
        std::vector<KernelSignature::Argument> arguments;
        for (const SourceTokens tokens : splitTokens(inside(m_tokens, open), ",")) {
            if (tokens.size() < 2)
                continue;
            const Declaration declared = declarationOf(tokens);
            const Kind kind = declared.pointer || declared.array   ? (declared.local ? Kind::Local : Kind::Buffer)
                              : declared.type.starts_with("image") ? Kind::Image
                              : declared.type == "sampler_t"       ? Kind::Sampler
                                                                   : Kind::Scalar;
            arguments.push_back({declared.name, declared.type, kind,
                                 kind == Kind::Image ? !declared.writes : declared.readOnly,
                                 parseElementType(declared.type) ? 0 : layoutOf(declared.type).bytes});
        }
        return arguments;
    }

    SourceTokens m_tokens;
    std::map<std::string, unsigned> m_dimensions; ///< of each function so far
    std::map<std::string, Declaration> m_typedefs;
    std::map<std::string, Layout> m_structures;
};

} // namespace

std::vector<KernelSignature> findKernels(std::string_view source)
{
    std::vector<KernelSignature> kernels;
    std::set<std::string> names;
    for (const Branches branches : {Branches::Compiled, Branches::All}) {
        const std::vector<std::string> tokens = sourceTokens(source, branches);
        for (KernelSignature& kernel : DeclarationReader(tokens).kernels()) {
            if (kernels.size() < maxKernels && names.insert(kernel.name).second)
                kernels.push_back(std::move(kernel));
        }
    }
    return kernels;
}

std::vector<KernelSignature> findKernelsInFile(const std::string& path)
{
    FileStore files;
    files.add(path, readFile(path, maxSourceBytes));
    std::vector<KernelSignature> kernels = findKernels(expandIncludes(path, pathBeside(path, ""), {}, files));
    if (files.files().size() == 1)
        return kernels;
    const auto own = findKernels(decodeText(*files.read(path, maxSourceBytes).bytes, path));
    const auto isOwn = [&](const KernelSignature& kernel) {
        return std::ranges::count(own, kernel.name, &KernelSignature::name) > 0;
    };
    if (std::ranges::any_of(kernels, isOwn))
        std::erase_if(kernels, std::not_fn(isOwn));
    return kernels;
}

} // namespace ndtune
