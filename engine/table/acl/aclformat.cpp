#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/table/acl/aclline.h"
#include "engine/table/acl/aclloader.h"
#include "engine/table/encoding.h"
#include "engine/table/globalkey.h"
#include "engine/table/key.h"
#include "engine/table/keyparts.h"
#include "engine/table/limits.h"

#include <algorithm>

namespace ndtune {

namespace {

/// The whole file, for a table that has a byte order mark.
std::string withByteOrderMark(const Table& table)
{
    const std::string& mark = aclLayoutOf(table).byteOrderMark;
    std::string text;
    writeAclTable(table, [&](std::string_view piece) { text += piece; });
    if (mark.size() != 2)
        return mark + text;
    const auto bytes = toUtf16(std::move(text), mark == "\xfe\xff");
    if (!bytes)
        throw Error("the table is a UTF-16 file, and a key is not valid text");
    return mark + *bytes;
}

/// A captured launch's config id ends in the tag of its program: "s" or "b", and twelve hexadecimal digits.
bool isCaptureId(std::string_view configId)
{
    const auto tag = configId.substr(configId.rfind('_') + 1);
    return tag.size() == 13 && (tag[0] == 's' || tag[0] == 'b') &&
           tag.find_first_not_of("0123456789abcdef", 1) == tag.npos;
}

class AclFormat : public TableFormat {
public:
    AclFormat(const char* ownName, const char* ownTitle, const char* ownReaders, Fields ownFields = {})
        : TableFormat({.name = ownName,
                       .title = ownTitle,
                       .application = "ACL",
                       .suffix = ".csv",
                       .readers = ownReaders,
                       .fields = ownFields,
                       .isLinkable = true})
    {
    }

    bool recognises(const TableSource&) const override { return true; }
    ParsedTable read(TableSource source) const override { return parseAclTable(std::move(source)); }

    std::string write(const Table& table, const PieceSink& sink) const override
    {
        AclJudge old(table, AclLoader::Old);
        AclJudge current(table, AclLoader::New);
        const auto take = [&](std::string_view piece) {
            sink(piece);
            old.add(piece);
            current.add(piece);
        };
        if (aclLayoutOf(table).byteOrderMark.empty())
            writeAclTable(table, take);
        else
            take(withByteOrderMark(table));
        if (!current.verdict().reads())
            return current.verdict().text() + "; converting the table repairs it";
        return (old.verdict().reads() ? "every ACL release from 18.03 can read it"
                                      : current.verdict().text() + ", 20.11 and older cannot") +
               deadRowsClause(table);
    }

    std::optional<std::string> whyNeverLookedUp(std::string_view key) const override
    {
        const KeyEnding ending = splitEnding(key);
        if (isCaptureId(ending.configId))
            return "this is the key of a captured launch, which only 'ndtune apply' uses; 'ndtune optimize "
                   "--acl-table' retunes ACL's own rows";
        if (!ending.computeUnits && GlobalKey::parse(key))
            return "this is a key of MNN or TNN";
        return whyNoAclTarget(ending.target);
    }

    std::shared_ptr<const TableLayout> freshLayout(const std::vector<const Table*>&) const override
    {
        return std::make_shared<const AclLayout>(*this);
    }

    std::vector<std::string> arrange(Table::Entries& entries) const override
    {
        if (entries.size() > 1 &&
            std::ranges::all_of(entries, [](const auto& entry) { return parseReal(entry->row.key).has_value(); }))
            throw InputError("every key is a number, so the file would pass for a list of numbers and not for a table");
        if (this != &aclFormat() || entries.empty())
            return {};
        const auto harmless = std::ranges::find_if(entries, [](const auto& entry) {
            return entry->row.key.find("lws") == std::string::npos && entry->row.key.find("wbsm") == std::string::npos;
        });
        if (harmless == entries.end())
            return {"every key contains 'lws' or 'wbsm', so ACL 21.02 and later takes the first row for a header; use "
                    "acl-header for those releases"};
        std::rotate(entries.begin(), harmless, harmless + 1);
        return {};
    }

    const TableFormat& widenedFor(Field field) const override
    {
        return field == Field::Wbsm ? aclFormat(AclHeader::LwsWbsm) : *this;
    }

    std::optional<std::string> whyUnreadable(const Table& table) const override
    {
        const AclLayout& layout = aclLayoutOf(table);
        const auto verdict = layout.byteOrderMark.empty() ? judgeAsAcl(layout.text, table, AclLoader::New)
                                                          : judgeAsAcl(withByteOrderMark(table), table, AclLoader::New);
        return verdict.reads() ? std::nullopt : std::optional(verdict.text());
    }

    std::vector<ReaderVerdict> checkFile(std::string_view bytes, const Table& table,
                                         const std::optional<AclRelease>& release,
                                         std::vector<Finding>& findings) const override
    {
        using Level = Finding::Level;
        std::vector verdicts{judgeAsAcl(bytes, table, AclLoader::Old), judgeAsAcl(bytes, table, AclLoader::New)};
        for (const AclLoader loader : {AclLoader::Old, AclLoader::New}) {
            const ReaderVerdict& verdict = verdicts[static_cast<std::size_t>(loader)];
            if (verdict.reads())
                continue;
            const bool fatal = release ? loaderOf(*release) == loader : !verdicts[0].reads() && !verdicts[1].reads();
            const Level level = fatal ? Level::Error : loader == AclLoader::New ? Level::Warning : Level::Note;
            findings.push_back({level,
                                verdict.outcome == ReaderVerdict::Outcome::Refuses ? "acl_refuses" : "acl_misreads",
                                verdict.text(), verdict.line});
        }
        return verdicts;
    }

protected:
    void fit(Row& row, const Row*) const override { requireAclKey(row.key); }

private:
    std::string deadRowsClause(const Table& table) const
    {
        std::size_t count = 0;
        std::string first;
        for (const auto& entry : table.entries()) {
            if (const auto why = whyNeverLookedUp(entry->row.key); why && count++ == 0)
                first = inQuotes(entry->row.key) + ": " + *why;
        }
        return count == 0 ? "" : ", but ACL will never look up " + countOf(count) + ", such as " + first;
    }
};

} // namespace

const TableFormat& aclFormat(AclHeader header)
{
    constexpr const char* recent = "ACL 21.02 and later read it";
    static const TableFormat* const formats[] = {
        new AclFormat("acl", "ACL, headerless", "every ACL release reads it"),
        new AclFormat("acl-header", "ACL with the header 'lws'", recent),
        new AclFormat("acl-wbsm", "ACL with the header 'lws wbsm'", recent, {Field::Wbsm}),
    };
    return *formats[static_cast<int>(header)];
}

} // namespace ndtune
