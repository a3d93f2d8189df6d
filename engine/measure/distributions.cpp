#include "engine/measure/distributions.h"

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <numeric>

namespace ndtune {

namespace {
// Boost would otherwise work in long double, at several times the cost.
using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Student = boost::math::students_t_distribution<double, Policy>;
using Fisher = boost::math::fisher_f_distribution<double, Policy>;
} // namespace

double studentTail(double value, double degrees)
{
    return cdf(complement(Student(degrees), value));
}

double studentLimit(double tail, double degrees)
{
    return quantile(complement(Student(degrees), tail));
}

double fisherTail(double value, double upperDegrees, double lowerDegrees)
{
    return cdf(complement(Fisher(upperDegrees, lowerDegrees), value));
}

std::vector<double> signedRankDistribution(std::size_t count)
{
    std::vector<double> chances(count * (count + 1) / 2 + 1);
    chances[0] = 1;
    for (std::size_t rank = 1; rank <= count; ++rank) {
        for (std::size_t sum = rank * (rank + 1) / 2 + 1; sum-- > 0;)
            chances[sum] = (chances[sum] + (sum >= rank ? chances[sum - rank] : 0)) / 2;
    }
    std::partial_sum(chances.begin(), chances.end(), chances.begin());
    return chances;
}

} // namespace ndtune
