#pragma once

#include "engine/analyser/symboltable.h"

#include <memory>

namespace ndtune {

/// The variables on one path through the code. Paths share the values that they agree on.
using PathState = std::map<const void*, std::shared_ptr<const Symbolic>>;

/// Where following a kernel has got to, and the model that it fills.
class Evaluation {
public:
    /// Thrown when the kernel is too long or too deeply nested to follow.
    struct TooLong {};

    explicit Evaluation(IndexModel& model) : symbols(model), m_model(model) {}

    SymbolTable symbols;
    std::optional<PathState> path = PathState(); ///< absent after a return, a break or a continue
    std::map<const void*, std::size_t> localArrays;
    std::vector<std::size_t> loops; ///< the counters of the loops that it is in
    /// A loop's body is first followed without recording, to see how its variables change.
    bool isRehearsal = false;

    /// The paths that have left the statements around this one, and wait to be joined.
    struct Exits {
        std::optional<PathState> broken, continued, returned, switchEntry;
        std::optional<Symbolic> result;
    };
    Exits exits;
    int callDepth = 0;

    void countStep();
    void giveUp() { m_model.complete = false; }

    void set(const void* variable, Symbolic value);
    std::optional<PathState> joined(std::optional<PathState> first, const std::optional<PathState>& second);

    /// Notes that the kernel's result may depend on the value.
    void use(const Symbolic& value);
    void compare(const Polynomial& difference, bool isEquality, const Cursor& where);
    /// Records an access to each buffer, image or local array that the pointer may point into.
    void access(const Symbolic& pointer, IndexedAccess what, const Cursor& where);

    Symbolic load(const Symbolic& pointer, SyntaxType type, const Cursor& where);
    void store(const Symbolic& pointer, const Symbolic& value, SyntaxType type, const Cursor& where);
    /// The value that a load gives, without recording it.
    Symbolic contentsAt(const Symbolic& pointer, SyntaxType type);

private:
    Symbolic replaced(Symbolic whole, const Pointee& pointee, std::size_t depth, const Symbolic& value, bool certain);

    IndexModel& m_model;
    std::size_t m_steps = 0;
};

Symbolic evaluateExpression(Evaluation& evaluation, const Cursor& expression);
void followStatement(Evaluation& evaluation, const Cursor& statement);
void followLoop(Evaluation& evaluation, const Cursor& statement);
/// Follows a function's body with those arguments, and gives what it returns.
Symbolic followFunction(Evaluation& evaluation, const Cursor& function, const std::vector<Symbolic>& arguments);
Symbolic evaluateBuiltin(Evaluation& evaluation, const Cursor& call, const std::vector<Symbolic>& arguments);

/// Evaluates a branch's condition. Gives its truth where that is certain.
std::optional<bool> decideCondition(Evaluation& evaluation, const Cursor& condition);

/// A value as a cast makes it.
Symbolic convertedTo(Evaluation& evaluation, Symbolic value, SyntaxType from, SyntaxType to);

/// Applies an operation on integers to each lane of a result of that type. Floating-point results only get sources.
Symbolic laneWise(Evaluation& evaluation, SyntaxType type, const std::vector<Symbolic>& operands,
                  const std::function<Polynomial(const std::vector<Polynomial>&)>& operation);

bool isIntegerType(SyntaxType type);

} // namespace ndtune
