#include "engine/table/query.h"

#include "engine/base/error.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"

#include <algorithm>
#include <limits>

namespace ndtune {

namespace {

struct Term {
    std::optional<Column> column;
    char relation = ':';
    std::string text; ///< in lower case
    bool negated = false;
};

std::vector<Term> parseFilter(const std::string& filter)
{
    std::vector<std::string> words;
    try {
        words = splitShellWords(filter);
    } catch (const InputError&) {
        // A quote is still being typed.
        words = {filter};
    }
    std::vector<Term> terms;
    for (const auto& word : words) {
        Term term{.negated = word.size() > 1 && word[0] == '-'};
        term.text = lowerCase(word.substr(term.negated ? 1 : 0));
        const auto at = term.text.find_first_of(":<>");
        if (at != std::string::npos && (term.column = parseColumn(term.text.substr(0, at)))) {
            term.relation = term.text[at];
            term.text.erase(0, at + 1);
        }
        terms.push_back(std::move(term));
    }
    return terms;
}

bool matches(const Row& row, const Term& term, const TableLinks* links)
{
    const auto within = [&](std::string_view text) { return lowerCase(text).find(term.text) != std::string::npos; };
    if (!term.column)
        return within(row.key) || within(row.device) || (!row.parameters.empty() && within(toString(row.parameters)));
    const std::string cell = cellText(row, *term.column, links);
    if (term.relation == ':')
        return lowerCase(cell) == term.text;
    const auto value = parseReal(cell);
    const auto limit = parseReal(term.text);
    return value && limit && (term.relation == '<' ? *value < *limit : *value > *limit);
}

/// Text whose plain order puts 9 before 10: each run of digits follows its length.
std::string naturalOrder(std::string_view text)
{
    const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
    std::string order;
    order.reserve(text.size() + 16);
    for (auto at = text.begin(); at != text.end();) {
        const auto end = std::find_if_not(at, text.end(), isDigit);
        if (end == at) {
            order += *at++;
            continue;
        }
        order.append({'0', static_cast<char>(std::min<std::ptrdiff_t>(end - at, 127))}).append(at, end);
        at = end;
    }
    return order;
}

template <typename KeyOf>
void sortWith(std::vector<std::size_t>& indices, bool descending, KeyOf keyOf)
{
    std::vector<std::pair<decltype(keyOf(0)), std::size_t>> keyed;
    keyed.reserve(indices.size());
    for (const std::size_t index : indices)
        keyed.emplace_back(keyOf(index), index);
    std::ranges::stable_sort(
        keyed, [&](const auto& a, const auto& b) { return descending ? b.first < a.first : a.first < b.first; });
    std::ranges::transform(keyed, indices.begin(), [](const auto& pair) { return pair.second; });
}

void sortBy(std::vector<std::size_t>& indices, const Table& table, Column column, bool descending,
            const TableLinks* links)
{
    const auto text = [&](std::size_t index) { return cellText(table.row(index), column, links); };
    if (infoOf(column).numeric)
        sortWith(indices, descending, [&](std::size_t index) {
            return parseReal(text(index)).value_or(std::numeric_limits<double>::lowest());
        });
    else
        sortWith(indices, descending, [&](std::size_t index) { return naturalOrder(text(index)); });
}

} // namespace

RowSelection selectRows(const Table& table, const RowQuery& query, const CheckContext& context)
{
    const TableLinks* links = context.links.get();
    const auto terms = parseFilter(query.filter);
    const auto hasFinding = [&](std::size_t index) {
        const auto findings = checkRow(table, index, context);
        return !findings.empty() && findings.front().level != Finding::Level::Note;
    };
    RowSelection selection;
    auto& indices = selection.indices;
    for (std::size_t index = 0; index < table.size(); ++index) {
        const auto passes = [&](const Term& term) { return matches(table.row(index), term, links) != term.negated; };
        if (std::ranges::all_of(terms, passes) && (!query.onlyFindings || hasFinding(index)))
            indices.push_back(index);
    }
    if (query.sortBy)
        sortBy(indices, table, *query.sortBy, query.descending, links);
    if (!query.groupBy)
        return selection;

    sortBy(indices, table, *query.groupBy, query.groupBy == query.sortBy && query.descending, links);
    for (std::size_t at = 0; at < indices.size(); ++at) {
        std::string value = cellText(table.row(indices[at]), *query.groupBy, links);
        if (selection.groups.empty() || selection.groups.back().value != value)
            selection.groups.push_back({std::move(value), at});
        ++selection.groups.back().count;
    }
    return selection;
}

} // namespace ndtune
