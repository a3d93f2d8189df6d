#include "engine/table/cheaderrules.h"

namespace ndtune {

const std::string_view cHeaderRulesOpening = R"(
/* A row that also serves other global sizes. */
struct @_rule {
    const struct @_row *row;
    const char *keys; /* a * stands for a size */
    unsigned long long gws[3], min_gws[3], max_gws[3];
    int fits_size;
};

static const struct @_rule @_rules[] = {
)";

const std::string_view cHeaderRulesClosing = R"(    {0, 0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 0}
};

static inline int @_matches(const char *keys, const char *key)
{
    for (; *keys != 0; ++keys) {
        const char *start = key;
        while (*keys == '*' && (*key == 'x' || (*key >= '0' && *key <= '9')))
            ++key;
        if (*keys == '*' ? key == start : *keys != *key++)
            return 0;
    }
    return *key == 0;
}

static inline double @_apart(unsigned long long a, unsigned long long b)
{
    return a > b ? (double)a / (double)(b ? b : 1) : (double)b / (double)(a ? a : 1);
}

/* The size most like the row's that divides the global size and has no more work-items. */
static inline int @_fit(const unsigned row[3], const unsigned long long gws[3], unsigned lws[3])
{
    const unsigned long long all = (unsigned long long)row[0] * row[1] * row[2];
    const unsigned items = all < 16384 ? (unsigned)all : 16384;
    unsigned x, y, z;
    double best = 0;
    for (z = 1; z <= row[2] && z <= items; ++z) {
        for (y = 1; gws[2] % z == 0 && y * z <= items; ++y) {
            for (x = 1; gws[1] % y == 0 && x * y * z <= items; ++x) {
                const double fewer = @_apart(x * y * z, all);
                const double narrower = x < row[0] ? @_apart(x, row[0]) : 1;
                const double distance =
                    fewer * fewer * narrower * (@_apart(x, row[0]) * @_apart(y, row[1]) * @_apart(z, row[2]));
                if (gws[0] % x != 0 || fewer > 3 || narrower > 3 || (best != 0 && distance >= best))
                    continue;
                best = distance;
                lws[0] = x;
                lws[1] = y;
                lws[2] = z;
            }
        }
    }
    return best != 0;
}

/* The local size for a launch: from the key's own row, else by the rule of the row that was measured at the nearest
 * global size. Unused dimensions of gws are 1. Returns that row, or null where you should launch as you would have. */
static inline const struct @_row *@_choose(const char *key, const char *device_name, const unsigned long long gws[3],
                                           unsigned lws[3])
{
    const struct @_row *own = @_find(key, device_name);
    const struct @_rule *rule, *nearest = 0;
    double least = 0;
    int axis, divides = 1;
    for (rule = @_rules; !own && rule->row; ++rule) {
        double distance = 1;
        int serves = @_matches(rule->keys, key) &&
                     (!device_name || rule->row->device[0] == 0 || @_is_device(rule->row->device, device_name));
        for (axis = 0; axis < 3; ++axis) {
            serves = serves && gws[axis] >= rule->min_gws[axis] && gws[axis] <= rule->max_gws[axis];
            distance *= @_apart(rule->gws[axis], gws[axis]);
        }
        if (serves && (!nearest || distance < least)) {
            nearest = rule;
            least = distance;
        }
    }
    if (!own && !nearest)
        return 0;
    for (axis = 0; axis < 3; ++axis) {
        lws[axis] = (own ? own : nearest->row)->lws[axis];
        divides = divides && (lws[axis] == 0 || gws[axis] % lws[axis] == 0);
    }
    if (own)
        return own;
    return divides || (nearest->fits_size && @_fit(nearest->row->lws, gws, lws)) ? nearest->row : 0;
}

#endif
)";

} // namespace ndtune
