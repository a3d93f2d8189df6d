#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// What programmers usually mean by a name. A draft turns to it where the source leaves a value open.
class ArgumentName {
public:
    /// "srcStep_y2" has the words src, step, y and 2.
    explicit ArgumentName(std::string_view name = "");

    /// Whether one of its words is among these, which blanks separate. A word of five letters or more may also be part
    /// of a longer one.
    bool has(std::string_view words) const;

    bool isOffset() const { return has("offset off offs ofs start begin first origin base pad padding left top"); }
    bool isMargin() const { return has("radius rad border halo margin apron"); }
    bool isStride() const { return has("stride step pitch ld lda ldb ldc"); }
    /// The axis that a size of this name lies along.
    std::optional<std::size_t> axis() const;
    bool isCount() const { return has("n count len length size num total elements elems"); }

    /// Whether the other is the step that goes with this stride, or the stride that goes with this step.
    bool pairsWith(const ArgumentName& other) const;
    /// Whether the two differ only in their first word, as src_cols and dst_cols do.
    bool endsLike(const ArgumentName& other) const;
    /// A value for a floating-point argument that keeps most kernels' output varied and finite.
    std::string usualReal(bool isCompared) const;

private:
    std::vector<std::string> m_words;
};

} // namespace ndtune
