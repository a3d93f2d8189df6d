#pragma once

#include "engine/base/value.h"

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// The part of Python's expressions that T1 problems use. Nothing here reaches an interpreter, and every function
// ends within the limits below. Failures throw InputError without a place.

namespace ndtune::python {

inline constexpr std::size_t maxLength = 1 << 20;  ///< of an expression's text, and of its translation
inline constexpr int maxDepth = 100;               ///< of its tree
inline constexpr std::size_t maxListSize = 65535;  ///< which is the most that a parameter may have
inline constexpr std::size_t maxSteps = 5'000'000; ///< terms evaluated and elements copied, for one Evaluator

struct Node {
    enum class Kind {
        Literal,       ///< `value`
        Name,          ///< `text`
        List,          ///< or a tuple
        Operator,      ///< `text` is "-", "not", "+", "//", "and" and so on
        Comparison,    ///< `comparisons` stand between the operands
        Conditional,   ///< the condition, then both results
        Call,          ///< of the function `text`
        Index,         ///< the list, then the place
        Comprehension, ///< the element, the list that the variable `text` walks, and perhaps a condition
    };
    Kind kind = Kind::Literal;
    std::string text;
    std::vector<Node> operands;
    Value value;
    std::vector<std::string> comparisons;
    int depth = 1;
};

Node parse(std::string_view text);

/// A scalar, or a list of scalars.
struct Object {
    Value scalar;
    std::shared_ptr<const std::vector<Value>> list; ///< null for a scalar

    static Object listOf(std::vector<Value> values);
    bool isTrue() const;
    /// These throw where the object is of the other kind.
    const Value& asScalar() const;
    const std::vector<Value>& asList() const;
};

/// Evaluates as Python does, except that an integer has 64 bits and overflow is an error.
class Evaluator {
public:
    std::map<std::string, Object, std::less<>> names;

    Object evaluate(const Node& node);

private:
    void spend(std::size_t steps);
    Object list(std::vector<Value> values);
    Object operate(const Node& node);
    Object operateOnLists(const std::string& operation, const Object& left, const Object& right);
    bool compare(const Node& node);
    Object call(const Node& node);
    Object range(const std::vector<Object>& arguments);
    Object comprehend(const Node& node);

    std::size_t m_steps = 0;
};

/// The same expression in the language of problem files. `variables` stay names, and whatever does not depend on them
/// is worked out by `constants`. With `asCondition`, only the result's truth is kept.
std::string translate(const Node& node, const std::set<std::string>& variables, Evaluator& constants,
                      bool asCondition = false);

} // namespace ndtune::python
