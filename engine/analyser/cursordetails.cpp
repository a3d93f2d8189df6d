// What libclang 14 cannot tell of a node inside a macro, where there are no tokens to look at. A cursor points to
// Clang's own node, and the accessors that are used here are inline, so no further library is needed.

#include "engine/analyser/cursor.h"

#include <clang/AST/Expr.h>
#include <clang/AST/Stmt.h>

namespace ndtune {

namespace {

template <typename Node>
const Node* nodeOf(const Cursor& cursor)
{
    const bool isNode = cursor.isExpression() || clang_isStatement(cursor.kind()) != 0;
    return isNode ? llvm::dyn_cast<Node>(static_cast<const clang::Stmt*>(cursor.id())) : nullptr;
}

} // namespace

std::string Cursor::operatorText() const
{
#define BINARY_OPERATION(Name, Spelling) Spelling,
    static constexpr const char* binary[] = {
#include <clang/AST/OperationKinds.def>
    };
#define UNARY_OPERATION(Name, Spelling) Spelling,
    static constexpr const char* unary[] = {
#include <clang/AST/OperationKinds.def>
    };
    if (const auto* node = nodeOf<clang::BinaryOperator>(*this))
        return binary[node->getOpcode()];
    if (const auto* node = nodeOf<clang::UnaryOperator>(*this))
        return unary[node->getOpcode()];
    return "";
}

bool Cursor::isPostfix() const
{
    const auto* node = nodeOf<clang::UnaryOperator>(*this);
    return node != nullptr && node->isPostfix();
}

bool Cursor::isKernel() const
{
    if (kind() != CXCursor_FunctionDecl)
        return false;
    const auto* function =
        llvm::dyn_cast<clang::FunctionType>(clang::QualType::getFromOpaquePtr(type().raw().data[0]).getTypePtr());
    return function != nullptr && function->getCallConv() == clang::CC_OpenCLKernel;
}

bool Cursor::isImplicitCast() const
{
    return nodeOf<clang::ImplicitCastExpr>(*this) != nullptr || nodeOf<clang::ConstantExpr>(*this) != nullptr;
}

std::string Cursor::swizzle() const
{
    const auto* node = nodeOf<clang::ExtVectorElementExpr>(*this);
    return node != nullptr ? node->getAccessor().getName().str() : "";
}

Cursor::Loop Cursor::loop() const
{
    const std::vector<Cursor> parts = children();
    if (kind() == CXCursor_WhileStmt)
        return {.condition = parts.front(), .body = parts.back()};
    if (kind() == CXCursor_DoStmt)
        return {.condition = parts.back(), .body = parts.front()};
    const auto* node = nodeOf<clang::ForStmt>(*this);
    if (node == nullptr)
        return {};
    std::size_t next = 0;
    const auto take = [&](const clang::Stmt* part) { return part != nullptr ? parts.at(next++) : Cursor(); };
    return {take(node->getInit()), take(node->getCond()), take(node->getInc()), parts.back()};
}

} // namespace ndtune
