#pragma once

#include "engine/rewrite/draft.h"

#include <set>

namespace ndtune {

/// Something that the original kernel asked about its launch.
struct ItemValue {
    enum class Kind { Id, Size, Offset };

    Kind kind = Kind::Id;
    std::size_t axis = 0;

    auto operator<=>(const ItemValue&) const = default;
};

/// Makes the kernel's body a function that does the work of one item, and takes the item's position as arguments in
/// place of get_global_id and its kin. Functions that ask for the position get a copy that takes it too.
class ItemFunction {
public:
    /// Adds the edits to the draft, whose mapping must be set. Throws RewriteRefused.
    ItemFunction(Draft& draft, RewriteKind blamed);

    /// What the function takes after the kernel's own arguments.
    const std::set<ItemValue>& values() const { return m_values; }
    /// "item_x", "size_y".
    const std::string& nameOf(const ItemValue& value) const;
    /// Whether the node, or a function that it calls, asks for the position along that axis.
    bool usesAxis(const TreeNode& node, std::size_t axis) const;
    /// Whether a statement may name values that it does not use, as through a macro or a function.
    bool passesAllValues() const { return !m_macros.empty() || m_copied.size() > 1; }

    /// What must stand before the kernel's functions, and after them.
    std::string opening() const;
    std::string closing() const;

private:
    using Macros = std::map<std::string, std::string>; ///< from a name to its #define

    std::vector<std::size_t> axesOf(const TreeNode& call) const;
    std::string answer(const TreeNode& call, std::size_t axis) const;
    std::vector<std::string> names(const std::string& prefix) const;
    std::string macroFor(const TreeNode& call, const std::vector<const TreeNode*>& calls) const;
    Macros redirectCalls(const TreeFunction& function, SourceEdits& edits) const;
    SourceEdits editsOfCopy(const TreeFunction& function) const;
    std::string prototypesFor(const TreeFunction& function) const;

    Draft& m_draft;
    RewriteKind m_blamed;
    std::set<ItemValue> m_values;
    std::set<std::size_t> m_copied; ///< the functions that take the values, with the kernel
    Macros m_macros;                ///< for the kernel's body
};

} // namespace ndtune
