#pragma once

#include "engine/table/row.h"

#include <array>
#include <initializer_list>
#include <vector>

namespace ndtune {

/// What a format may hold of a row, beside its key and local size.
enum class Field {
    Parameters,
    Wbsm,
    Device, ///< with the driver
    GlobalSize,
    Measurement,  ///< the time, the source hash and the program's name
    Verification, ///< the verified mark, the baseline's time and the arguments' hash
    Permissions,  ///< to exceed the kernel's limit, and to override a program's size
    Rule,
    Rewrite,
};
inline constexpr std::size_t fieldCount = static_cast<std::size_t>(Field::Rewrite) + 1;

class Fields {
public:
    constexpr Fields(std::initializer_list<Field> fields = {})
    {
        for (const Field field : fields)
            m_bits |= 1U << static_cast<unsigned>(field);
    }

    constexpr bool has(Field field) const { return (m_bits >> static_cast<unsigned>(field) & 1U) != 0; }

private:
    unsigned m_bits = 0;
};

/// Clears the row's other fields.
void keepOnly(Row& row, Fields kept);

/// Counts what rows lose in a format.
class Losses {
public:
    void add(const Row& row, Fields kept);
    /// Such as "the parameters of 3 rows". Empty where nothing is lost.
    std::vector<std::string> phrases() const;

private:
    std::array<std::size_t, fieldCount> m_counts{};
};

} // namespace ndtune
