#include "tests/rewrite/kernelgenerator.h"

#include "engine/base/format.h"

#include <algorithm>
#include <random>

namespace ndtune::test {

namespace {

// In these texts @ stands for the seed, and the capitals between angle brackets for a further random part.

constexpr const char* preamble = R"(
#define COLUMN@ get_global_id(0)
#define POSITION@(axis) ((uint)get_global_id(axis))
#define AT@(index) in[(uint)(index) % 251]
#define ADD_TO_B@(value) b += (value)
#define BOTH@(value) a ^= (value); b -= a
#define LEAVE_IF@(condition) if (condition) return
#define ROW_AGAIN@ row@()
uint later@(uint by);
uint row@(void) { return get_global_id(1); }
static inline uint corner@(global const uint* from, uint by) { return from[(COLUMN@ + row@() + by) % 251] + later@(by); }
void twice@(uint* value) { *value *= 2; }
void put@(global uint* to, uint value) { *to ^= value; }
kernel void k@(global uint* in, global uint* out, global uint* sums, global uint* counts, int n, float s)
{
    int x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1), k, m = n + 1;
    const int own = ((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + y) * get_global_size(0) + x;
    uint a = own, b = 7, u = n;
    uint t[3] = {1, 2, n};
    uint2 v = (uint2)(u, 1);
)";

constexpr const char* ending = "}\nuint later@(uint by) { return by * (uint)get_global_id(2); }\n";

using Choices = std::vector<std::string>;

const Choices commonValues{"u", "(uint)n", "3u", "(uint)m", "AT@(u)", "(uint)get_global_size(1)", "(uint)(s * 6)"};
const Choices plainValues{"a",
                          "b",
                          "(uint)x",
                          "(uint)y",
                          "(uint)COLUMN@",
                          "POSITION@(1)",
                          "POSITION@(u % 3)",
                          "row@()",
                          "ROW_AGAIN@",
                          "t[1]",
                          "t[a % 3]",
                          "v.x",
                          "out[2 * own]",
                          "<U>",
                          "<U>",
                          "(uint)(get_group_id(0) * get_local_size(0) + get_local_id(0) + get_global_offset(0))"};
const Choices compoundValues{"(<E> + <E>)",
                             "(<E> * <E>)",
                             "(<E> ^ <E>)",
                             "AT@(<E>)",
                             "corner@(in, <E>)",
                             "(<C> ? <E> : <E>)",
                             "(uint)((float)(<E> & 7) * s * 2)",
                             "min(<E>, <E>)"};
const Choices conditions{"<U> % 3 != 1", "<E> % 4 != 0", "x < n + 5", "x > 0 && y < m + 2", "y == 1", "n > 2"};
const Choices plainStatements{"a += <E>;",
                              "b = <E>;",
                              "u += <U>;",
                              "ADD_TO_B@(<E>);",
                              "{ BOTH@(<E>); }",
                              "t[<U> % 3] += <E>;",
                              "twice@(&b);",
                              "v.yx = v + <E>;",
                              "v += (uint2)(<E>);",
                              "out[2 * own] = <E>;",
                              "out[2 * own + 1] += <E>;",
                              "sums[own] += <E>;",
                              "put@(out + 2 * own, <E>);",
                              "{ uint c = <E>, d = <U>; a += c * d; }",
                              "{ uint* p = &a; *p += <E>; }",
                              "a++, u++;"};
const Choices rareStatements{"atomic_add(counts + <E> % 8, 1);",
                             "if (<C>) return;",
                             "LEAVE_IF@(<C>);",
                             "if (<C>) { out[2 * own] = 5; return; }",
                             "{ uint b = <U>; a += b; }",
                             "switch (<E> % 3) { case 0: a++; break; default: b += 2; }"};
const Choices compoundStatements{"if (<C>) {\n<B>}",
                                 "if (<C>) {\n<B>} else {\n<B>}",
                                 "if (<C>)\n<S>",
                                 "for (int i = 0; i < n; ++i) {\nsums[own] += AT@(i + y) * <E>;\n<B>}",
                                 "for (int i = 0; i < n; ++i)\n<S>",
                                 "{\n#pragma unroll\nfor (int i = 0; i < 2; i++) {\n<B>}\n}",
                                 "for (uint i = 0, at = a; i < m; i++, at += 3) {\nb += AT@(at);\n<B>}",
                                 "for (int i = 0; i < x % 3; ++i) {\n<B>}",
                                 "for (int i = 0; i < m; ++i) {\na += i;\nif (<C>) continue;\n<B>}",
                                 "for (int i = 0; i < m; ++i) {\n<B>if (<C>) break;\n}",
                                 "for (k = 0; k < n - 3; k++)\nsums[own + 5000] += 1;",
                                 "{\nint left = n;\nwhile (left-- > 0) {\n<B>}\n}",
                                 "{\n#if 0\nnot compiled\n#else\n<B>#endif\n}"};
const Choices bodies{"<B><B><R>", "if (x >= n + 6 || y > m + 1)\nreturn;\n<B><B><R>", "if (<C>) {\n<B><B><R>}\n",
                     "in += x % 5;\nn += y & 1;\n<B><R>", "<B>if (<C>) {\n<B><R>} else\nout[2 * own] = 1;\n"};

class KernelGenerator {
public:
    explicit KernelGenerator(unsigned seed) : m_seed(seed), m_random(seed) {}

    std::uint64_t below(std::uint64_t limit) { return m_random() % limit; }

    std::string expand(std::string_view pattern, unsigned depth = 0)
    {
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            const bool isPart = pattern[at] == '<' && at + 2 < pattern.size() && pattern[at + 2] == '>';
            text += isPart               ? part(pattern[at + 1], depth + 1)
                    : pattern[at] == '@' ? std::to_string(m_seed)
                                         : std::string(1, pattern[at]);
            at += isPart ? 2 : 0;
        }
        return text;
    }

    std::string oneOf(const Choices& choices, unsigned depth = 0)
    {
        return expand(choices[below(choices.size())], depth);
    }

private:
    std::string part(char kind, unsigned depth)
    {
        switch (kind) {
        case 'U':
            return oneOf(commonValues, depth);
        case 'E':
            return oneOf(depth < 7 && below(3) == 0 ? compoundValues : plainValues, depth);
        case 'C':
            return oneOf(conditions, depth);
        case 'S':
            return oneOf(below(14) == 0              ? rareStatements
                         : depth < 5 && below(5) < 2 ? compoundStatements
                                                     : plainStatements,
                         depth) +
                   "\n";
        case 'B':
            return expand(below(2) == 0 ? "<S>" : "<S><S>", depth);
        default:
            return "out[2 * own + 1] ^= a + 3 * b + 5 * u + 7 * t[0] + 11 * t[1] + 13 * t[2] + v.x + 17 * v.y;\n";
        }
    }

    unsigned m_seed;
    std::mt19937 m_random;
};

template <typename Number>
std::string bytesOfValue(Number value)
{
    return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

} // namespace

GeneratedCase generateCase(unsigned seed)
{
    KernelGenerator random(seed);
    GeneratedCase made{formatText("k{}", seed), random.expand(preamble)};
    made.source += random.oneOf(bodies);
    made.source += random.expand(ending);
    OriginalLaunch& launch = made.launch;
    Recipe& recipe = made.recipe;
    launch.dimensions = static_cast<unsigned>(1 + random.below(3));
    launch.arguments = {{}, {}, {}, {}, {bytesOfValue(3)}, {bytesOfValue(0.5F)}};
    made.lws = {1, 1, 1};
    for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
        launch.gws[axis] = axis == 0 ? 5 + random.below(15) : 1 + random.below(axis == 1 ? 9 : 5);
        launch.offset[axis] = random.below(2) * random.below(6);
        recipe.factors[axis] = 1 + random.below(axis == 2 ? 2 : 3);
        recipe.spaced[axis] = recipe.factors[axis] > 1 && random.below(3) == 0;
        std::swap(recipe.order[axis], recipe.order[random.below(axis + 1)]);
        made.lws[axis] = 1 + random.below(3);
    }
    if (random.below(4) == 0)
        made.lws = driverChoice;
    recipe.noAlias = random.below(4) != 0;
    recipe.constants = std::vector<Choices>{{}, {"n"}, {"s", "n"}}[random.below(3)];
    recipe.unroll = made.source.find("i < n") != std::string::npos ? random.below(3) : 0;
    return made;
}

} // namespace ndtune::test
