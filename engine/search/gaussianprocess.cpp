#include "engine/search/gaussianprocess.h"

#include <eigen3/Eigen/Cholesky>

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

using Floats = Eigen::Map<Eigen::ArrayXf>;

/// Keeps the factorisation sound in single precision.
constexpr double leastNoise = 2e-6;
constexpr std::size_t fewestToLearnFrom = 5;
/// Learning goes on from where it last ended, so a few steps keep up with the observations.
constexpr int learningSteps = 8;
/// The Matern covariance of order 3/2 is (1 + d) exp(-d), where d squared is this many times the weighted distance's
/// square.
constexpr double maternScale = 3;
/// Beyond this d the covariance is 0 for all purposes, and exp would give slow denormal numbers.
constexpr float farthest = 30;

Floats from(std::vector<float>& column, std::size_t first)
{
    return {column.data() + first, static_cast<Eigen::Index>(column.size() - first)};
}

Eigen::Map<const Eigen::ArrayXf> from(const std::vector<float>& column, std::size_t first)
{
    return {column.data() + first, static_cast<Eigen::Index>(column.size() - first)};
}

/// Resilient propagation: a step, in the logarithm, grows by 30% while the slope keeps its sign and halves when it
/// turns.
struct Optimiser {
    Hyperparameter* hyperparameter = nullptr;
    static constexpr double growth = 1.3;
    double step = growth - 1;
    double lastSlope = 0;

    void ascend(double likelihoodSlope)
    {
        auto& [usual, priorStdDev, value] = *hyperparameter;
        const double slope = likelihoodSlope - std::log(value / usual) / (priorStdDev * priorStdDev);
        if (lastSlope != 0)
            step = slope * lastSlope > 0 ? std::min(step * growth, 1.0) : step / 2;
        value *= std::exp(std::copysign(std::min(step, std::abs(slope) * priorStdDev * priorStdDev), slope));
        lastSlope = slope;
    }
};

} // namespace

void Covariance::learn(std::span<const ModelPoint> points, std::span<const double> values,
                       std::span<const double> noises)
{
    if (points.size() < fewestToLearnFrom)
        return;
    // Each pair of points below the diagonal is one element of these arrays.
    const auto count = static_cast<Eigen::Index>(points.size());
    const auto forPairs = [count](auto&& visit) {
        for (Eigen::Index column = 0, pair = 0; column < count; ++column) {
            for (Eigen::Index row = column + 1; row < count; ++row)
                visit(row, column, pair++);
        }
    };
    const Eigen::Index pairs = count * (count - 1) / 2;
    std::vector<Eigen::ArrayXf> squares(dimensions.size(), Eigen::ArrayXf(pairs));
    Eigen::ArrayXf amplitudes(pairs);
    Eigen::MatrixXd fixed = Eigen::MatrixXd::Zero(count, count);
    forPairs([&](Eigen::Index row, Eigen::Index column, Eigen::Index pair) {
        const ModelPoint& one = points[row];
        const ModelPoint& other = points[column];
        for (std::size_t d = 0; d < dimensions.size(); ++d) {
            const float square = (one.place[d] - other.place[d]) * (one.place[d] - other.place[d]);
            squares[d][pair] = dimensions[d].unordered ? std::min(square, 1.0F) : square;
        }
        amplitudes[pair] = one.amplitude * other.amplitude;
        for (std::size_t trend = 0; trend < one.trends.size(); ++trend)
            fixed(row, column) += double{one.trends[trend]} * other.trends[trend];
    });
    for (Eigen::Index row = 0; row < count; ++row) {
        fixed(row, row) = noises[row] + leastNoise;
        for (const double trend : points[row].trends)
            fixed(row, row) += trend * trend;
    }

    std::vector<Optimiser> optimisers;
    for (Dimension& dimension : dimensions)
        optimisers.push_back({&dimension.weight});
    Optimiser smoothOptimiser{&smooth};
    Optimiser ownOptimiser{&own};
    for (int step = 0; step < learningSteps; ++step) {
        Eigen::ArrayXf distances = Eigen::ArrayXf::Zero(pairs);
        for (std::size_t d = 0; d < dimensions.size(); ++d)
            distances += static_cast<float>(maternScale * dimensions[d].weight.value) * squares[d];
        distances = distances.sqrt().min(farthest);
        const Eigen::ArrayXf decays = static_cast<float>(smooth.value) * amplitudes * (-distances).exp();
        Eigen::MatrixXd matrix = fixed;
        forPairs([&](Eigen::Index row, Eigen::Index column, Eigen::Index pair) {
            matrix(row, column) += (1 + distances[pair]) * decays[pair];
        });
        for (Eigen::Index row = 0; row < count; ++row)
            matrix(row, row) += std::pow(points[row].amplitude, 2) * (smooth.value + own.value);
        const Eigen::LLT<Eigen::MatrixXd> cholesky(matrix);
        if (cholesky.info() != Eigen::Success)
            return;
        const Eigen::MatrixXd inverse = cholesky.solve(Eigen::MatrixXd::Identity(count, count));
        Eigen::VectorXd weights = Eigen::VectorXd::Zero(count);
        for (Eigen::Index column = 0; column < count; ++column)
            weights += values[column] * inverse.col(column);

        // The likelihood's slope in any direction is half the sum of (weights weights' - inverse) times the matrix's.
        Eigen::ArrayXf pulls(pairs);
        forPairs([&](Eigen::Index row, Eigen::Index column, Eigen::Index pair) {
            pulls[pair] = static_cast<float>(weights[row] * weights[column] - inverse(row, column)) * decays[pair];
        });
        double diagonal = 0;
        for (Eigen::Index row = 0; row < count; ++row)
            diagonal += (weights[row] * weights[row] - inverse(row, row)) * std::pow(points[row].amplitude, 2) / 2;
        for (std::size_t d = 0; d < dimensions.size(); ++d)
            optimisers[d].ascend(-maternScale / 2 * dimensions[d].weight.value * (pulls * squares[d]).sum());
        smoothOptimiser.ascend((pulls * (1 + distances)).sum() + diagonal * smooth.value);
        ownOptimiser.ascend(diagonal * own.value);
    }
}

void GaussianProcess::extend(std::span<const ModelPoint> points)
{
    if (points.empty())
        return;
    const std::size_t first = size();
    m_places.resize(points.front().place.size());
    m_trends.resize(points.front().trends.size());
    for (const ModelPoint& point : points) {
        for (std::size_t d = 0; d < m_places.size(); ++d)
            m_places[d].push_back(point.place[d]);
        auto variance =
            static_cast<float>(m_covariance.smooth.value + m_covariance.own.value) * point.amplitude * point.amplitude;
        for (std::size_t trend = 0; trend < m_trends.size(); ++trend) {
            m_trends[trend].push_back(point.trends[trend]);
            variance += point.trends[trend] * point.trends[trend];
        }
        m_amplitudes.push_back(point.amplitude);
        m_variances.push_back(variance);
    }
    m_means.resize(size());
    for (std::size_t observation = 0; observation < m_observed.size(); ++observation)
        factorise(observation, first);
}

void GaussianProcess::observe(std::size_t point, double noise)
{
    m_observed.push_back(point);
    m_pivots.push_back(static_cast<float>(std::sqrt(variance(point) + noise + leastNoise)));
    m_factors.emplace_back();
    factorise(m_observed.size() - 1, 0);
}

void GaussianProcess::setValues(std::span<const Observed> values)
{
    from(m_means, 0).setZero();
    for (std::size_t observation = 0; observation < values.size(); ++observation) {
        const double surprise = values[observation].value - mean(m_observed[observation]);
        if (surprise > 0 && values[observation].atMost)
            continue;
        from(m_means, 0) += static_cast<float>(surprise / m_pivots[observation]) * from(m_factors[observation], 0);
    }
}

void GaussianProcess::addMeans(std::vector<float>& values) const
{
    from(values, 0) += from(m_means, 0);
}

void GaussianProcess::addExpectedImprovement(const std::vector<float>& means, float toBeat, float weight,
                                             std::vector<float>& gains) const
{
    // For a logistic distribution of this scale it is a softplus. That is close to the normal distribution's, with the
    // heavier tail that a model's errors have, and it vectorises.
    constexpr float scalePerDeviation = 0.58F;
    const Eigen::ArrayXf scale = scalePerDeviation * (from(m_variances, 0) + static_cast<float>(leastNoise)).sqrt();
    const Eigen::ArrayXf lead = (toBeat - from(means, 0)) / scale;
    const Eigen::ArrayXf tail = (-lead.abs().min(farthest)).exp();
    // A rational form of log(1 + tail), good to 4%.
    from(gains, 0) += weight * scale * (lead.max(0.0F) + 2 * tail / (2 + tail));
}

std::vector<float> GaussianProcess::whitening() const
{
    // The inverse of the Cholesky factor, which the columns hold at the observed points.
    const std::size_t count = m_observed.size();
    std::vector<float> inverse(count * count);
    Eigen::Map<Eigen::MatrixXf> result(inverse.data(), std::ssize(m_observed), std::ssize(m_observed));
    Eigen::MatrixXf factor = Eigen::MatrixXf::Zero(result.rows(), result.cols());
    for (std::size_t column = 0; column < count; ++column) {
        for (std::size_t row = column; row < count; ++row)
            factor(static_cast<Eigen::Index>(row), static_cast<Eigen::Index>(column)) =
                row == column ? m_pivots[column] : m_factors[column][m_observed[row]];
    }
    result.setIdentity();
    factor.triangularView<Eigen::Lower>().solveInPlace(result);
    return inverse;
}

GaussianProcess::Column GaussianProcess::likeness(std::size_t point, std::size_t first) const
{
    Column column(size() - first);
    Floats result = from(column, 0);
    for (std::size_t d = 0; d < m_places.size(); ++d) {
        const auto& [weight, unordered] = m_covariance.dimensions[d];
        result += static_cast<float>(maternScale * weight.value) *
                  (from(m_places[d], first) - m_places[d][point]).square().min(unordered ? 1 : HUGE_VALF);
    }
    result = result.sqrt().min(farthest);
    result = (1 + result) * (-result).exp();
    return column;
}

/// Works out an observation's factors for the points from `first` on.
void GaussianProcess::factorise(std::size_t observation, std::size_t first)
{
    const std::size_t point = m_observed[observation];
    Column column = likeness(point, first);
    Floats factors = from(column, 0);
    factors *= static_cast<float>(m_covariance.smooth.value);
    if (point >= first)
        column[point - first] += static_cast<float>(m_covariance.own.value);
    factors *= m_amplitudes[point] * from(m_amplitudes, first);
    for (const Column& trend : m_trends)
        factors += trend[point] * from(trend, first);
    for (std::size_t earlier = 0; earlier < observation; ++earlier)
        factors -= m_factors[earlier][point] * from(m_factors[earlier], first);
    factors *= 1 / m_pivots[observation];
    from(m_variances, first) = (from(m_variances, first) - factors.square()).max(0.0F);
    m_factors[observation].insert(m_factors[observation].end(), column.begin(), column.end());
}

} // namespace ndtune
