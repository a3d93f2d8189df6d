#pragma once

#include "engine/base/aclrelease.h"
#include "engine/base/filepieces.h"
#include "engine/table/contents.h"
#include "engine/table/fields.h"
#include "engine/table/finding.h"
#include "engine/table/table.h"

namespace ndtune {

struct ParsedTable {
    Table table; ///< without the lines that have errors
    std::vector<Finding> findings;

    /// Throws the first error as an InputError.
    void throwFirstError(const std::string& name) const;
};

/// A file on its way to a reader.
struct TableSource {
    std::string name;
    std::string content; ///< for a text format, as UTF-8 without a byte order mark
    std::string byteOrderMark;
};

/// What a format says of itself.
struct FormatDeclaration {
    std::string name;        ///< for --to and in JSON, such as "acl-header"
    std::string title;       ///< "ACL, headerless"
    std::string application; ///< whose file it is. ACL has three formats, which share a suffix.
    std::string suffix;      ///< ".csv", or empty where the application's files have none
    std::string readers;     ///< who reads a file that was written afresh, as a clause
    Fields fields;           ///< that it holds
    Fields fixedFields;      ///< those of them that the key or the file decides, and that cannot be typed
    bool isBinary = false;
    bool takesOurKeys = true;    ///< false where only the application can make a key
    bool isLinkable = false;     ///< 'ndtune table link' can find its rows' launches
    bool padsGlobalSize = false; ///< the application rounds the global size up to whole groups
};

/// A kind of table file. Each has one instance, listed in formats.cpp, so formats compare by address.
class TableFormat : public FormatDeclaration {
public:
    explicit TableFormat(FormatDeclaration declaration) : FormatDeclaration(std::move(declaration)) {}
    TableFormat(const TableFormat&) = delete;
    virtual ~TableFormat() = default;

    bool holds(Field field) const { return fields.has(field); }
    /// Whether the row would launch the same after a save.
    bool holdsAllOf(const Row& row) const;
    /// The device's name as a row of this format has it: empty where the format names no devices.
    std::string_view deviceOf(const Row& row) const { return holds(Field::Device) ? row.device : std::string_view(); }

    /// The row without what the format has no place for. Throws InputError where it cannot hold the rest.
    Row fitted(Row row, const Row* replaced = nullptr) const;

    virtual bool recognises(const TableSource& source) const = 0;
    /// Throws InputError where the content is no table that this version knows. A bad row is a finding.
    virtual ParsedTable read(TableSource source) const = 0;
    /// Keeps what was not edited. Returns who can read these bytes, as a clause.
    virtual std::string write(const Table& table, const PieceSink& sink) const = 0;

    /// For a table that is written afresh, with whatever `sources` hold beside their rows that this format keeps.
    virtual std::shared_ptr<const TableLayout> freshLayout(const std::vector<const Table*>& sources = {}) const;
    /// Puts such a table's rows in an order that the application reads. Returns warnings, or throws InputError.
    virtual std::vector<std::string> arrange(Table::Entries&) const { return {}; }
    /// The application's format that also holds the field, or this one.
    virtual const TableFormat& widenedFor(Field) const { return *this; }

    /// Why the application would not read the file that the table has just come from.
    virtual std::optional<std::string> whyUnreadable(const Table&) const { return std::nullopt; }
    /// Adds what the application would make of the file's bytes, and returns its readers' verdicts.
    virtual std::vector<ReaderVerdict> checkFile(std::string_view bytes, const Table& table,
                                                 const std::optional<AclRelease>& release,
                                                 std::vector<Finding>& findings) const;
    /// Why no launch of the application can have this key, as a clause about the application.
    virtual std::optional<std::string> whyNeverLookedUp(std::string_view) const { return std::nullopt; }

    /// The row that a user adds under a new key, before its settings are typed. Throws InputError.
    virtual Row newRow(const Table& table, const std::string& key, const std::string& device) const;
    /// What the file holds, where that is more than rows.
    virtual std::vector<TableContent> contents(const Table&) const { return {}; }
    /// Without the contents that the trim drops. Null where the layout stays.
    virtual std::shared_ptr<const TableLayout> trimmedLayout(const Table&, const Trim&) const { return nullptr; }

protected:
    /// The format's own part of `fitted`.
    virtual void fit(Row& row, const Row* replaced) const = 0;
};

/// Throws InputError for a key that no format can hold.
void requireValidKey(std::string_view key);

} // namespace ndtune
