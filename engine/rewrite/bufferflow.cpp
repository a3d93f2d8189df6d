#include "engine/rewrite/bufferflow.h"

#include "engine/rewrite/effects.h"

#include <utility>

namespace ndtune {

BufferFlow::BufferFlow(const KernelTree& tree)
    : m_tree(tree), m_variables(tree.variables.size()), m_results(tree.functions.size())
{
    for (std::size_t index = 0; index < tree.kernel().parameters.size(); ++index) {
        const TreeType& type = tree.argument(index).type;
        if (type.form == TreeType::Form::Pointer && type.space != TreeType::Space::Local)
            m_variables[tree.kernel().parameters[index]] = {index};
        if (type.form == TreeType::Form::Image && !type.readOnly)
            m_written.insert(index);
    }
    do {
        for (std::size_t index = 0; index < tree.functions.size(); ++index)
            forEachNode(tree.functions[index].body, [&](const TreeNode& node) { follow(node, index); });
    } while (std::exchange(m_grew, false));
}

void BufferFlow::add(Buffers& to, const Buffers& more)
{
    for (const std::size_t buffer : more)
        m_grew = to.insert(buffer).second || m_grew;
}

BufferFlow::Buffers BufferFlow::addressOf(const TreeNode& expression) const
{
    const TreeNode* pointer = storageOf(expression).pointer;
    return pointer != nullptr ? reachedBy(*pointer) : Buffers();
}

BufferFlow::Buffers BufferFlow::reachedBy(const TreeNode& expression) const
{
    const bool isArray = expression.type.form == TreeType::Form::Array;
    const auto [name, pointer] = storageOf(expression);
    if (isUnary(expression, "&"))
        return addressOf(expression.children[0]);
    if (isArray && pointer != nullptr && !expression.type.holdsPointer)
        return addressOf(expression);
    if (!isArray && !expression.type.holdsPointer)
        return {};
    if (name != nullptr && name->variable && name->type.holdsPointer)
        return m_variables[*name->variable];
    if (name != nullptr || pointer != nullptr)
        return m_pool;
    if (expression.function)
        return m_results[*expression.function];
    Buffers buffers;
    bool fromNumber = true;
    for (const TreeNode& part : expression.children) {
        buffers.merge(reachedBy(part));
        fromNumber = fromNumber && part.type.form == TreeType::Form::Number;
    }
    return fromNumber ? m_pool : buffers;
}

void BufferFlow::follow(const TreeNode& node, std::size_t function)
{
    using Kind = TreeNode::Kind;
    const auto& parts = node.children;
    // Once its address is known, a variable can be read and written like anything else in the pool.
    const auto pool = [&](const TreeNode& expression) {
        if (const TreeNode* name = storageOf(expression).name;
            name != nullptr && name->variable && name->type.holdsPointer) {
            add(m_pool, m_variables[*name->variable]);
            add(m_variables[*name->variable], m_pool);
        }
    };
    if (node.kind == Kind::Variable && !parts.empty()) {
        add(m_variables[*node.variable], reachedBy(parts[0]));
    } else if (node.kind == Kind::Return && !parts.empty()) {
        add(m_results[function], reachedBy(parts[0]));
    } else if (isAssignment(node)) {
        const TreeNode* name = storageOf(parts[0]).name;
        add(m_written, addressOf(parts[0]));
        add(name != nullptr && name->variable ? m_variables[*name->variable] : m_pool, reachedBy(parts.back()));
    } else if (isUnary(node, "&")) {
        pool(parts[0]);
    } else if (node.type.form == TreeType::Form::Array ||
               (node.kind == Kind::Name && node.type.form == TreeType::Form::Record)) {
        // A union can give a pointer back as a number.
        pool(node);
    } else if ((node.kind == Kind::Cast || node.kind == Kind::Other) && node.type.form == TreeType::Form::Number) {
        for (const TreeNode& part : parts)
            add(m_pool, reachedBy(part));
    } else if (node.kind == Kind::Call) {
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const auto* parameters = node.function ? &m_tree.functions[*node.function].parameters : nullptr;
            if (parameters != nullptr && index < parameters->size())
                add(m_variables[(*parameters)[index]], reachedBy(parts[index]));
            else if (!parts[index].passedAsConst)
                add(m_written, reachedBy(parts[index]));
        }
    }
}

} // namespace ndtune
