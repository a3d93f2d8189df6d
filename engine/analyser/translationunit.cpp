#include "engine/analyser/translationunit.h"

#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Of a build's options, those that change what the source means.
std::vector<std::string> clangArguments(const KernelSource& source)
{
    std::vector<std::string> arguments{"-xcl",
                                       "--target=spir64-unknown-unknown",
                                       "-nostdinc",
                                       "-isystem",
                                       NDTUNE_CLANG_HEADERS,
                                       "-w",
                                       "-ferror-limit=200",
                                       "-fno-spell-checking",
                                       "-D__OPENCL_VERSION__=300"};
    const std::vector<std::string> words = splitBuildOptions(source.options);
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        if ((word == "-D" || word == "-U") && at + 1 < words.size())
            arguments.push_back(word + words[++at]);
        else if (word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-cl-std=") ||
                 word == "-cl-fast-relaxed-math" || word == "-cl-single-precision-constant")
            arguments.push_back(word);
    }
    if (source.extensions.empty())
        return arguments;
    // Clang knows only some extensions, and its header defines the macros of others for every SPIR target.
    std::string enabled = "-cl-ext=-all,+__opencl_c_images,+__opencl_c_int64";
    for (const std::string_view extension : split(source.extensions, " ")) {
        if (!isIdentifier(extension))
            continue;
        enabled.append(",+").append(extension);
        if (extension == "cl_khr_fp64" || extension == "cl_khr_3d_image_writes" || extension == "cl_khr_subgroups")
            enabled.append(",+__opencl_c_").append(extension.substr(std::string_view("cl_khr_").size()));
        arguments.push_back("-D" + std::string(extension));
    }
    arguments.insert(arguments.end(), {"-Xclang", enabled});
    return arguments;
}

} // namespace

TranslationUnit::TranslationUnit(const KernelSource& source)
    : m_name(source.name), m_text(source.text), m_index(clang_createIndex(0, 0), clang_disposeIndex),
      m_unit(nullptr, clang_disposeTranslationUnit)
{
    std::vector<std::string> arguments = clangArguments(source);
    const auto parseWith = [&](std::vector<std::string> first) {
        // The last -cl-std counts, so the user's does.
        first.insert(first.end(), arguments.begin(), arguments.end());
        parse(first);
        return m_errors.size();
    };
    const std::size_t plainErrors = parseWith({"-cl-std=CL1.2"});
    if (plainErrors == 0 || parseWith({"-cl-std=CL2.0"}) == 0)
        return;
    // NVIDIA's compiler takes halves, though its devices do not list the extension.
    if (!source.extensions.empty() && m_text.find("cl_khr_fp16") != std::string::npos) {
        arguments = clangArguments({.options = source.options, .extensions = source.extensions + " cl_khr_fp16"});
        if (parseWith({"-cl-std=CL1.2"}) == 0)
            return;
    }
    // The whole header is ten times slower than Clang's table of built-in functions, but also has the vendors'.
    const bool usesVendors = m_text.find("intel_") != std::string::npos;
    if (usesVendors && parseWith({"-cl-std=CL2.0", "-cl-no-stdinc", "-include", "opencl-c.h"}) == 0)
        return;
    if (m_errors.size() >= plainErrors)
        parseWith({"-cl-std=CL1.2"});
}

void TranslationUnit::parse(const std::vector<std::string>& arguments)
{
    std::vector<const char*> words;
    for (const std::string& argument : arguments)
        words.push_back(argument.c_str());
    const char* const path = m_name.c_str();
    CXUnsavedFile file{path, m_text.data(), m_text.size()};
    CXTranslationUnit unit = nullptr;
    const CXErrorCode status =
        clang_parseTranslationUnit2(m_index.get(), path, words.data(), static_cast<int>(words.size()), &file, 1,
                                    CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing, &unit);
    m_unit.reset(unit);
    if (status != CXError_Success)
        throw InputError(m_name, 0, "Clang cannot read it with these options");
    m_errors.clear();
    for (unsigned index = 0; index < clang_getNumDiagnostics(unit); ++index) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, index);
        const CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            m_errors.push_back({placeOf(location), takeString(clang_getDiagnosticSpelling(diagnostic))});
        clang_disposeDiagnostic(diagnostic);
    }
}

std::vector<Cursor> TranslationUnit::kernels() const
{
    std::vector<Cursor> found = root().children();
    std::erase_if(
        found, [](const Cursor& cursor) { return !cursor.isKernel() || clang_isCursorDefinition(cursor.raw()) == 0; });
    return found;
}

Cursor TranslationUnit::kernel(const std::string& name) const
{
    if (!m_errors.empty())
        m_errors.front().place.fail(m_errors.front().message);
    const std::vector<Cursor> all = kernels();
    const auto found = std::ranges::find(all, name, &Cursor::name);
    if (found == all.end())
        throw InputError(m_name, 0, "has no kernel " + inQuotes(name));
    return *found;
}

CXSourceLocation TranslationUnit::locationAt(std::size_t offset) const
{
    return clang_getLocationForOffset(m_unit.get(), clang_getFile(m_unit.get(), m_name.c_str()),
                                      static_cast<unsigned>(offset));
}

std::vector<SourceToken> TranslationUnit::tokens(TextRange range) const
{
    CXToken* tokens = nullptr;
    unsigned count = 0;
    clang_tokenize(m_unit.get(), clang_getRange(locationAt(range.begin), locationAt(range.end)), &tokens, &count);
    std::vector<SourceToken> found;
    for (unsigned index = 0; index < count; ++index) {
        const TextRange extent = textRangeOf(clang_getTokenExtent(m_unit.get(), tokens[index]));
        if (extent.begin < range.end)
            found.push_back(
                {clang_getTokenKind(tokens[index]), m_text.substr(extent.begin, extent.end - extent.begin), extent});
    }
    clang_disposeTokens(m_unit.get(), tokens, count);
    return found;
}

std::vector<TextRange> TranslationUnit::skippedRanges() const
{
    CXSourceRangeList* list = clang_getAllSkippedRanges(m_unit.get());
    std::vector<TextRange> found;
    for (unsigned index = 0; index < list->count; ++index) {
        if (clang_Location_isFromMainFile(clang_getRangeStart(list->ranges[index])) != 0)
            found.push_back(textRangeOf(list->ranges[index]));
    }
    clang_disposeSourceRangeList(list);
    return found;
}

} // namespace ndtune
