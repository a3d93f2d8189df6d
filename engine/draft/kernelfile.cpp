#include "engine/draft/kernelfile.h"

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/draft/argumentname.h"
#include "engine/problem/includes.h"

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

namespace fs = std::filesystem;

/// Places are relative to the source's folder, and messages to the user's.
[[noreturn]] void failAt(const KernelFileRequest& request, const Place& place, const std::string& cause)
{
    throw InputError(fs::path(pathBeside(request.path, place.file)).lexically_normal(), place.line, cause);
}

[[noreturn]] void failAsHidden(const KernelFileRequest& request, const HiddenKernel& kernel)
{
    failAt(request, kernel.place,
           formatText("the kernel {} is left out by \"{}\"; define what it needs with -D, as your build does",
                      inQuotes(kernel.name), printable(kernel.condition)));
}

KernelSource sourceOf(const KernelFileRequest& request)
{
    std::vector<std::string> folders = request.includeFolders;
    for (const std::string& folder : folders) {
        if (std::error_code error; !fs::is_directory(folder, error))
            throw InputError(folder, 0, "is not a folder, so includes cannot be looked up in it");
    }
    for (const std::string& folder : includeFoldersIn(request.options))
        folders.push_back(pathBeside(request.path, folder));
    FileStore files;
    files.add(request.path, readFile(request.path, maxSourceBytes));
    const std::string folder = pathBeside(request.path, "");
    const std::string text = expandIncludes(request.path, folder, folders, files);
    if (hasIncludeByMacro(text))
        return {expandIncludesByMacro(request.path, folder, folders, files, request.options), request.options};
    return {withoutWrapperMacro(text, request.options), request.options};
}

/// What the faults say that nothing declares, where it is spelt like a macro.
std::vector<const SourceFault*> missingMacros(const KernelList& list)
{
    std::vector<const SourceFault*> missing;
    for (const SourceFault& fault : list.faults) {
        const bool isNew = std::ranges::count(missing, fault.missingName, &SourceFault::missingName) == 0;
        if (isNew &&
            (lowerCase(fault.missingName) != fault.missingName || fault.missing == SourceFault::Missing::Type) &&
            fault.missing != SourceFault::Missing::Include)
            missing.push_back(&fault);
    }
    return missing;
}

/// Defines missing types and constants until the source compiles. Types go first, since each causes further errors.
std::optional<KernelList> listWithGuesses(KernelList list, KernelFile& file, const std::stop_token& stop)
{
    constexpr int maxRounds = 4;
    for (int round = 0; round < maxRounds && !list.faults.empty(); ++round) {
        const auto missing = missingMacros(list);
        const auto isType = [](const SourceFault* fault) { return fault->missing == SourceFault::Missing::Type; };
        const bool lacksTypes = std::ranges::any_of(missing, isType);
        if (missing.empty())
            return std::nullopt;
        for (const SourceFault* fault : missing) {
            if (fault->missing == SourceFault::Missing::Function || isType(fault) != lacksTypes)
                continue;
            const bool isTile = ArgumentName(fault->missingName).has("block tile local group wg wgs lsize dim");
            file.guessedDefines.push_back("-D" + fault->missingName + (lacksTypes ? "=float" : isTile ? "=16" : "=4"));
            file.source.options += " " + file.guessedDefines.back();
        }
        list = listKernels(file.source, {stop});
    }
    return list.faults.empty() ? std::optional(list) : std::nullopt;
}

} // namespace

KernelFile readKernelFile(const KernelFileRequest& request, const std::stop_token& stop)
{
    KernelFile file{.request = request, .source = sourceOf(request)};
    if (!hasAnalyser())
        throw Error("reading a kernel needs ndtune-analyser, which is not installed. Install it, or write the problem "
                    "file by hand");
    KernelList list = listKernels(file.source, {stop});
    for (const SourceFault& fault : list.faults) {
        if (fault.missing == SourceFault::Missing::Include)
            failAt(request, fault.place,
                   formatText("the include {} was not found; name its folder with -I", inQuotes(fault.missingName)));
    }
    if (const auto missing = missingMacros(list); !missing.empty()) {
        const auto guessed = listWithGuesses(list, file, stop);
        std::vector<std::string> names;
        for (const SourceFault* fault : missing)
            names.push_back(fault->missingName);
        if (!guessed)
            failAt(request, missing.front()->place,
                   formatText("nothing defines {}; give {} with -D, as your build does", join(names, ", "),
                              names.size() == 1 ? "it" : "them"));
        list = *guessed;
    }
    if (list.kernels.empty() && !list.faults.empty())
        failAt(request, list.faults.front().place, printable(list.faults.front().message));
    if (list.kernels.empty() && list.hidden.empty())
        throw InputError(request.path, 0, "declares no kernel");
    if (!list.faults.empty())
        file.fault = InputError(list.faults[0].place.file, list.faults[0].place.line, list.faults[0].message).what();

    const auto isIncluded = [&](const KernelFacts& kernel) {
        return kernel.place.file != fs::path(request.path).filename();
    };
    if (!std::ranges::all_of(list.kernels, isIncluded))
        std::erase_if(list.kernels, isIncluded);
    file.kernels = std::move(list.kernels);
    file.hidden = std::move(list.hidden);
    return file;
}

const KernelFacts& KernelFile::kernel(const std::string& name) const
{
    const auto found = std::ranges::find(kernels, name, &KernelFacts::name);
    if (found != kernels.end() || (kernels.size() == 1 && name.empty()))
        return found != kernels.end() ? *found : kernels.front();
    if (const auto absent = std::ranges::find(hidden, name, &HiddenKernel::name);
        absent != hidden.end() || kernels.empty())
        failAsHidden(request, absent != hidden.end() ? *absent : hidden.front());
    std::vector<std::string> names;
    for (const KernelFacts& each : kernels)
        names.push_back(each.name);
    const std::string missing = name.empty() ? "" : "has no kernel " + inQuotes(name) + "; ";
    throw InputError(request.path, 0, missing + "choose a kernel with --kernel: " + join(names, ", "));
}

std::string defineOption(const std::string& definition)
{
    const std::size_t end = definition.find_first_of("=(");
    if (!isIdentifier(definition.substr(0, end)))
        throw InputError(inQuotes(definition) + " defines no macro: write -D NAME or -D NAME=VALUE");
    // Drivers split options at blanks, and do not agree on quoting.
    std::string option = "-D";
    for (const std::string_view word : split(definition, " \t\r\n")) {
        if (option.size() > 2 && !word.empty() && isIdentifier(std::string{'_', option.back(), word.front()}))
            throw InputError(inQuotes(definition) +
                             " needs a blank, which drivers do not take in an option; define it in a header");
        option += word;
    }
    return option;
}

} // namespace ndtune
