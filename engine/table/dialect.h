#pragma once

#include "engine/table/table.h"

#include <span>

namespace ndtune {

inline constexpr std::uint64_t maxTableBytes = 1ULL << 30;
inline constexpr std::size_t maxTableRows = 4'000'000;
inline constexpr std::size_t maxKeyBytes = 4096;
/// ACL reads its numbers as ints.
inline constexpr std::int64_t maxTableNumber = 2'147'483'647;

inline constexpr Dialect allDialects[] = {Dialect::Json, Dialect::Acl, Dialect::AclHeader, Dialect::AclWbsm};

/// "acl", "acl-header", "acl-wbsm", "json".
std::string toString(Dialect dialect);
std::optional<Dialect> parseDialect(std::string_view text);

/// "ACL, headerless" and so on.
std::string dialectTitle(Dialect dialect);

/// ACL's headerless dialect for a name in ".csv", else JSON.
Dialect dialectForName(std::string_view path);

std::optional<std::string> whyBadKey(std::string_view key, Dialect dialect);

/// The row without what the dialect has no place for. Throws InputError where it cannot hold the rest.
Row fitted(Row row, Dialect dialect);

/// Counts what `fitted` leaves out.
class Losses {
public:
    void add(const Row& row, Dialect dialect);
    /// Such as "the parameters of 3 rows". Empty where nothing is lost.
    std::vector<std::string> phrases() const;

private:
    std::size_t m_parameters = 0;
    std::size_t m_modifiers = 0;
    std::size_t m_devices = 0;
    std::size_t m_globalSizes = 0;
    std::size_t m_provenance = 0;
    std::size_t m_permissions = 0;
};

/// "1 row", "3 rows".
std::string countOf(std::size_t count, std::string_view noun = "row");

} // namespace ndtune
