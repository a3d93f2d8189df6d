#include "engine/session/filekind.h"

#include "engine/base/text.h"
#include "engine/data/picturefile.h"
#include "engine/exchange/peerresults.h"
#include "engine/exchange/t1problem.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace ndtune {

namespace {

/// Without its zero bytes, UTF-16 shows the same words as UTF-8.
std::string headOfFile(const std::string& path)
{
    std::string head(std::size_t{1} << 16, '\0');
    std::ifstream(path, std::ios::binary).read(head.data(), static_cast<std::streamsize>(head.size()));
    std::erase(head, '\0');
    return head;
}

} // namespace

FileKind fileKind(const std::string& path)
{
    std::error_code error;
    if (std::filesystem::is_directory(path, error))
        return FileKind::Folder;
    const std::string ending = lowerCase(std::filesystem::path(path).extension().string());
    const auto endsIn = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::count(endings, ending) > 0;
    };
    if (endsIn({".toml"}))
        return FileKind::Problem;
    if (endsIn({".cl"}))
        return FileKind::KernelSource;
    if (endsIn({".png", ".jpg", ".jpeg"}) || isPictureFile({}, path))
        return FileKind::Picture;

    const std::string head = std::filesystem::is_regular_file(path, error) ? headOfFile(path) : "";
    const std::string_view firstLine = std::string_view(head).substr(0, head.find('\n'));
    const bool isJson = firstLine.find('{') != std::string::npos;
    if (endsIn({".jsonl", ".journal"}) || (isJson && firstLine.find("\"ndtune-journal\"") != std::string::npos))
        return FileKind::Journal;
    if (!head.empty() && isT1Problem(path))
        return FileKind::T1Problem;
    if (!head.empty() && isPeerResults(path))
        return FileKind::PeerResults;
    if (!isJson && lowerCase(head).find("times_ms") != std::string::npos)
        return FileKind::RecordedSpace;
    return endsIn({".csv", ".tsv", ".txt"}) ? FileKind::OtherCsv : FileKind::Other;
}

} // namespace ndtune
