#include "engine/analyser/rewritetree.h"

#include "engine/analyser/rewritespans.h"
#include "engine/analyser/rewritetypes.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <map>

namespace ndtune {

namespace {

constexpr std::size_t maxTreeDepth = 1000;

TreeNode::Kind treeKindOf(const Cursor& cursor)
{
    using Kind = TreeNode::Kind;
    static const std::map<CXCursorKind, Kind> kinds{{CXCursor_NullStmt, Kind::Absent},
                                                    {CXCursor_CompoundStmt, Kind::Block},
                                                    {CXCursor_DeclStmt, Kind::Declarations},
                                                    {CXCursor_VarDecl, Kind::Variable},
                                                    {CXCursor_IfStmt, Kind::If},
                                                    {CXCursor_ForStmt, Kind::For},
                                                    {CXCursor_WhileStmt, Kind::While},
                                                    {CXCursor_DoStmt, Kind::Do},
                                                    {CXCursor_SwitchStmt, Kind::Switch},
                                                    {CXCursor_ReturnStmt, Kind::Return},
                                                    {CXCursor_BreakStmt, Kind::Break},
                                                    {CXCursor_ContinueStmt, Kind::Continue},
                                                    {CXCursor_GotoStmt, Kind::Jump},
                                                    {CXCursor_LabelStmt, Kind::Jump},
                                                    {CXCursor_DeclRefExpr, Kind::Name},
                                                    {CXCursor_CallExpr, Kind::Call},
                                                    {CXCursor_UnaryOperator, Kind::Operator},
                                                    {CXCursor_BinaryOperator, Kind::Operator},
                                                    {CXCursor_CompoundAssignOperator, Kind::Operator},
                                                    {CXCursor_ArraySubscriptExpr, Kind::Subscript},
                                                    {CXCursor_MemberRefExpr, Kind::Member},
                                                    {CXCursor_CStyleCastExpr, Kind::Cast},
                                                    {CXCursor_UnaryExpr, Kind::SizeOf}};
    const auto found = kinds.find(cursor.kind());
    return found != kinds.end() ? found->second : cursor.swizzle().empty() ? Kind::Other : Kind::Member;
}

class TreeBuilder {
public:
    TreeBuilder(const TranslationUnit& unit, const Cursor& kernel) : m_spans(unit), m_pending{kernel}
    {
        m_tree.text = unit.text();
        for (const TextRange& range : unit.skippedRanges())
            m_tree.skipped.push_back({range.begin, range.end});
        m_functions[kernel.id()] = 0;
        while (m_tree.functions.size() < m_pending.size())
            m_tree.functions.push_back(function(Cursor(m_pending[m_tree.functions.size()])));
        findOtherUses(unit, kernel);
    }

    KernelTree take() { return std::move(m_tree); }

private:
    TreeFunction function(const Cursor& cursor)
    {
        TreeFunction function{cursor.name(), m_spans.functionSpan(cursor), SpanFinder::offsetOf(cursor),
                              m_spans.parameterList(cursor)};
        for (const Cursor& parameter : cursor.arguments())
            function.parameters.push_back(declare(parameter));
        function.body = node(cursor.body(), 0);
        return function;
    }

    void findOtherUses(const TranslationUnit& unit, const Cursor& kernel)
    {
        for (const Cursor& other : unit.root().children()) {
            if (other.kind() != CXCursor_FunctionDecl || other == kernel)
                continue;
            if (other.isKernel() && !m_functions.contains(other.id()) && m_spans.parameterList(other))
                m_tree.otherKernels.push_back(m_spans.spanOf(other.body()));
            if (other.definition() == kernel)
                m_tree.declaredAt = SpanFinder::offsetOf(other);
            other.walk([&](const Cursor& inner) {
                if (inner.kind() == CXCursor_CallExpr && inner.definition() == kernel)
                    m_tree.calledAt = SpanFinder::offsetOf(inner);
                return true;
            });
        }
    }

    std::size_t declare(const Cursor& declaration)
    {
        TreeVariable& variable = m_tree.variables.emplace_back(treeVariableOf(declaration));
        variable.span = m_spans.spanOf(declaration);
        variable.at = SpanFinder::offsetOf(declaration);
        variable.inMacro = m_spans.isInMacro(variable.at) || declaration.isFromMacro();
        return m_variables[declaration.id()] = m_tree.variables.size() - 1;
    }

    std::optional<std::size_t> calleeOf(const Cursor& call)
    {
        const Cursor definition = call.definition();
        // Clang declares a built-in function in its own header, or with nothing but the name in its first call.
        const auto isUsers = [&](const Cursor& declaration) {
            const CXSourceLocation name = clang_getCursorLocation(declaration.raw());
            return clang_Location_isInSystemHeader(name) == 0 &&
                   clang_equalLocations(name, clang_getRangeStart(clang_getCursorExtent(declaration.raw()))) == 0;
        };
        if (!definition && isUsers(call.referenced()))
            call.place().fail(inQuotes(call.name()) + " has no body in this source, so what it does is unknown");
        if (!definition || !isUsers(definition))
            return std::nullopt;
        const auto [entry, isNew] = m_functions.try_emplace(definition.id(), m_pending.size());
        if (isNew)
            m_pending.push_back(definition);
        return entry->second;
    }

    std::vector<Cursor> partsOf(const Cursor& cursor, const TreeNode& node)
    {
        if (node.isLoop()) {
            const Cursor::Loop loop = cursor.loop();
            return {loop.start, loop.condition, loop.step, loop.body};
        }
        if (node.kind == TreeNode::Kind::Call)
            return cursor.arguments();
        if (node.kind == TreeNode::Kind::Variable)
            return cursor.initialiser() ? std::vector{cursor.initialiser()} : std::vector<Cursor>();
        std::vector<Cursor> parts = cursor.children();
        std::erase_if(parts, [](const Cursor& part) { return clang_isReference(part.kind()) != 0; });
        return parts;
    }

    TreeNode node(const Cursor& outer, std::size_t depth)
    {
        using Kind = TreeNode::Kind;
        if (!outer)
            return {};
        const Cursor cursor = outer.stripped();
        if (depth > maxTreeDepth)
            cursor.place().fail(formatText("it nests deeper than the limit of {}", maxTreeDepth));
        if (cursor.kind() == CXCursor_GCCAsmStmt || cursor.kind() == CXCursor_BlockExpr)
            cursor.place().fail("what inline assembly or a block does is unknown");
        if (const auto parts = cursor.kind() == CXCursor_UnexposedStmt ? cursor.children() : std::vector<Cursor>();
            parts.size() == 1) {
            TreeNode hinted = node(parts.front(), depth + 1);
            hinted.hasUnrollHint = true;
            return hinted;
        }

        TreeNode made{treeKindOf(cursor), cursor.operatorText(), m_spans.spanOf(outer), SpanFinder::offsetOf(cursor)};
        made.inMacro = m_spans.isInMacro(made.at) || cursor.isFromMacro();
        if (cursor.isExpression()) {
            made.type = treeTypeOf(cursor.type());
            made.passedAsConst = treeTypeOf(outer.type()).readOnly;
        }
        if (made.kind == Kind::Variable) {
            made.variable = declare(cursor);
        } else if (made.kind == Kind::Call) {
            made.text = cursor.name();
            made.function = calleeOf(cursor);
        } else if (made.kind == Kind::Name) {
            made.text = cursor.name();
            if (const auto found = m_variables.find(cursor.referenced().id()); found != m_variables.end())
                made.variable = found->second;
        }
        if (made.variable)
            made.type = m_tree.variables[*made.variable].type;
        const bool wantsValues = made.kind == Kind::Call || made.text == "<" || made.text == "<=" || made.text == "*";
        for (const Cursor& part : partsOf(cursor, made)) {
            made.children.push_back(node(part, depth + 1));
            if (wantsValues && made.children.back().type.form == TreeType::Form::Number)
                made.children.back().value = part.integer();
            made.span.end = std::max(made.span.end, made.children.back().span.end);
        }
        if (made.kind == Kind::Cast)
            made.span = m_spans.withClosingBrackets(made.span);
        return made;
    }

    SpanFinder m_spans;
    KernelTree m_tree;
    std::vector<Cursor> m_pending; ///< the functions' definitions, in the tree's order
    std::map<const void*, std::size_t> m_functions, m_variables;
};

/// The tree of a copy of the kernel that Clang writes out, which has no macros.
KernelTree treeOfExpandedCopy(const FactsRequest& request, const Cursor& kernel, const SourceSpan& span)
{
    const std::string name = request.kernel + "_rewritten";
    const std::string copy = "\n\n" + printedKernel(kernel, name);
    KernelSource source = request.source;
    const std::size_t lineEnd = std::min(source.text.find('\n', span.end), source.text.size());
    source.text.insert(lineEnd, copy);

    const TranslationUnit unit(source);
    if (!unit.errors().empty())
        kernel.place().fail("a macro defines the kernel, and it cannot be written out without that macro");
    KernelTree tree = TreeBuilder(unit, unit.kernel(name)).take();
    tree.added = {lineEnd, lineEnd + copy.size()};
    return tree;
}

} // namespace

KernelTree readKernelTree(const FactsRequest& request)
{
    const TranslationUnit unit(request.source);
    const Cursor kernel = unit.kernel(request.kernel);
    KernelTree tree = TreeBuilder(unit, kernel).take();
    return tree.kernel().parameterList ? tree : treeOfExpandedCopy(request, kernel, tree.kernel().span);
}

} // namespace ndtune
