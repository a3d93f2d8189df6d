#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace ndtune {

/// A configuration as the model sees it.
struct ModelPoint {
    std::vector<float> place;  ///< one coordinate for each dimension
    std::vector<float> trends; ///< terms of a linear model whose coefficients have a standard normal prior
    float amplitude = 1;       ///< scales all that varies here beyond the trends
};

/// A variance or a weight that is learnt from the observations, with a log-normal prior.
struct Hyperparameter {
    double usual = 1;
    double priorStdDev = 1; ///< the deviation of its logarithm
    double value = usual;
};

/// A Matern covariance over weighted distances, plus the trends, plus what is each point's own.
struct Covariance {
    struct Dimension {
        Hyperparameter weight;  ///< of the squared distance
        bool unordered = false; ///< whole numbers that are only equal or not
    };
    std::vector<Dimension> dimensions;
    Hyperparameter smooth;
    Hyperparameter own;

    /// Moves the hyperparameters towards their most probable values. A handful of points leaves them as they are.
    void learn(std::span<const ModelPoint> points, std::span<const double> values, std::span<const double> noises);
};

/// A Gaussian process of mean zero over a pool of points. An observation costs time in proportion to the pool and to
/// the observations before it.
class GaussianProcess {
public:
    explicit GaussianProcess(Covariance covariance = {}) : m_covariance(std::move(covariance)) {}

    /// Adds points to the pool. `setValues` must follow before their means are read.
    void extend(std::span<const ModelPoint> points);
    /// Notes an observation with that noise variance. It narrows the variances at once and needs no value to do so,
    /// which lets a batch be chosen before any of it is launched.
    void observe(std::size_t point, double noise);
    struct Observed {
        double value = 0;
        bool atMost = false; ///< only a ceiling: it moves the means only where they are above it
    };
    /// The values of all observations so far, in their order.
    void setValues(std::span<const Observed> values);

    std::size_t size() const { return m_variances.size(); }
    const std::vector<std::size_t>& observed() const { return m_observed; }
    double mean(std::size_t point) const { return m_means[point]; }
    double variance(std::size_t point) const { return m_variances[point]; }
    /// Adds each point's mean to its value.
    void addMeans(std::vector<float>& values) const;
    /// Adds to `gains`, times `weight`, about how far each point is expected to fall below `toBeat`, given these means.
    void addExpectedImprovement(const std::vector<float>& means, float toBeat, float weight,
                                std::vector<float>& gains) const;
    /// The square matrix, column by column, that makes the observations independent with a variance of 1.
    std::vector<float> whitening() const;
    /// From 1 at the point itself down to 0, for every point of the pool.
    std::vector<float> likeness(std::size_t point) const { return likeness(point, 0); }

private:
    using Column = std::vector<float>;

    Column likeness(std::size_t point, std::size_t first) const;
    void factorise(std::size_t observation, std::size_t first);

    Covariance m_covariance;
    // One column holds one quantity for the whole pool, so that the work is on long vectors.
    std::vector<Column> m_places;
    std::vector<Column> m_trends;
    Column m_amplitudes;
    std::vector<Column> m_factors; ///< each observation's covariances, less what earlier ones explain, over its pivot
    std::vector<float> m_pivots;
    std::vector<std::size_t> m_observed;
    Column m_means;
    Column m_variances;
};

} // namespace ndtune
