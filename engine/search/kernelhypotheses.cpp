#include "engine/search/kernelhypotheses.h"

#include <eigen3/Eigen/Cholesky>

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// Enough for every choice of contiguous axes to come up several times.
constexpr std::size_t hypothesesPerAxis = 24;
/// Devices differ in how they fill warps, so these guesses shuffle the order of the axes, unless they follow a model.
constexpr double shareInOtherOrders = 0.5;

// A guess draws the logarithm of each weight from a normal distribution about 0, so that any cost may outweigh the
// rest. Each axis is contiguous in half of the guesses, whichever axis it is.
constexpr double weightSpread = 2;
/// The costs of memory rise to 32 where the others stay near 1, so their weights are centred lower.
constexpr double memoryWeight = -2;
/// A term that a guess leaves out. Measurements can still bring it back.
constexpr double absentWeight = -4;
/// Most guesses start from the caller's model, with every other weight lowered by this. One in four ignores the model.
constexpr double besideModel = -1.5;
constexpr std::size_t oneInModelDoubters = 4;
/// Dispatch depends on the device alone. It explains at most this share of the baseline's time.
constexpr double dispatchSpread = 0.2;
constexpr double mostForDispatch = 0.8;
/// Some devices start groups far more slowly than usual, so one guess in three takes dispatch to be near that share.
constexpr std::size_t oneInSlowDispatch = 3;
/// No device is slower than this over the usual, however long the kernel takes.
constexpr double slowestDispatch = 1000;

// How far fitting may move the logarithm of a weight from its guess: a standard deviation.
constexpr double weightFreedom = 1.5;
constexpr double dispatchFreedom = 0.7;
/// A guess whose misfit is this much above the least is fitted only now and then.
constexpr double farBehind = 25;
constexpr int launchesBetweenRevivals = 4;
/// No guess is exactly right, so the evidence between them counts half.
constexpr double temper = 0.5;
constexpr double negligibleOdds = 0.01;

constexpr int termCount = KernelHypotheses::terms;
constexpr std::size_t modelTerm = GroupCosts::count;
constexpr std::size_t emptyLaunchTerm = GroupCosts::count + 1;
/// The terms from here to the model's add up to the time of memory. Those before, but for Dispatch, to that of
/// computing.
constexpr int firstMemoryTerm = GroupCosts::Imbalance;
constexpr int memoryTerms = emptyLaunchTerm - firstMemoryTerm;

using Weights = Eigen::Matrix<float, termCount, 1>;
using TermMatrix = Eigen::Matrix<float, Eigen::Dynamic, termCount>;

/// Dispatch, computing and memory overlap, so the slowest of them sets the pace. This norm is a rounded maximum.
struct Times {
    Eigen::ArrayXf dispatch, compute, memory, slowest, total;

    Times(const Eigen::Ref<const TermMatrix>& amounts, const Weights& weights)
        : dispatch(amounts.col(GroupCosts::Dispatch) * weights[GroupCosts::Dispatch]),
          compute(amounts.col(GroupCosts::IdleLanes) * weights[GroupCosts::IdleLanes] +
                  amounts.col(GroupCosts::Latency) * weights[GroupCosts::Latency]),
          memory(amounts.middleCols<memoryTerms>(firstMemoryTerm) * weights.segment<memoryTerms>(firstMemoryTerm))
    {
        const Eigen::ArrayXf largest = dispatch.max(compute).max(memory);
        slowest =
            largest * (eighthPower(dispatch / largest) + eighthPower(compute / largest) + eighthPower(memory / largest))
                          .sqrt()
                          .sqrt()
                          .sqrt();
        total = slowest + weights[emptyLaunchTerm];
    }

    /// Of the logarithm of the total, by the logarithm of each weight.
    TermMatrix slopes(const TermMatrix& amounts, const Weights& weights) const
    {
        TermMatrix result = amounts * weights.asDiagonal();
        const auto scale = [&](int first, int count, const Eigen::ArrayXf& part) {
            const Eigen::ArrayXf factor = eighthPower(part / slowest) * slowest / (part * total);
            result.middleCols(first, count).array().colwise() *= factor;
        };
        scale(GroupCosts::Dispatch, 1, dispatch);
        scale(GroupCosts::IdleLanes, 2, compute);
        scale(firstMemoryTerm, memoryTerms, memory);
        result.col(emptyLaunchTerm).array() /= total;
        return result;
    }

    /// The floor keeps the result out of the slow range of denormal numbers.
    static Eigen::ArrayXf eighthPower(const Eigen::ArrayXf& share)
    {
        return share.max(0.01F).square().square().square();
    }
};

Weights weightsOf(const KernelHypotheses::LogWeights& logWeights)
{
    return Eigen::Map<const Weights>(logWeights.data()).array().exp();
}

} // namespace

KernelHypotheses::KernelHypotheses(const RunInfo& info, std::vector<Size3> sizes, std::vector<float> modelTimes,
                                   std::size_t anchor, double anchorMs, Random& random)
    : m_costs(info), m_sizes(std::move(sizes)), m_modelTimes(std::move(modelTimes))
{
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (std::ranges::any_of(m_sizes, [axis](const Size3& size) { return size[axis] > 1; }))
            m_axes.push_back(axis);
    }
    for (std::size_t index = 0; index < hypothesesPerAxis * std::max<std::size_t>(m_axes.size(), 2); ++index) {
        Hypothesis guess = draw(index, random);
        const Eigen::Map<const TermMatrix> all(amounts(guess.order).data(), std::ssize(m_sizes), termCount);
        const TermMatrix atAnchor = all.row(static_cast<Eigen::Index>(anchor));
        // The weights are scaled to give the anchor's time. Dispatch has a scale of its own, unless that is too slow.
        Weights weights = weightsOf(guess.guessed);
        weights[GroupCosts::Dispatch] = 0;
        const auto level = static_cast<float>(std::log(anchorMs / Times(atAnchor, weights).total[0]));
        for (std::size_t term = GroupCosts::Dispatch + 1; term < terms; ++term)
            guess.guessed.at(term) += level;
        const auto slowest = static_cast<float>(
            std::log(std::min(anchorMs * mostForDispatch / atAnchor(0, GroupCosts::Dispatch), slowestDispatch)));
        float& dispatch = guess.guessed[GroupCosts::Dispatch];
        if (index % oneInSlowDispatch == 0)
            dispatch = std::max(dispatch, slowest - static_cast<float>(weightSpread * random.fraction()));
        dispatch = std::min(dispatch, slowest);
        guess.fitted = guess.guessed;
        m_hypotheses.push_back(guess);
    }
}

KernelHypotheses::Hypothesis KernelHypotheses::draw(std::size_t index, Random& random) const
{
    Hypothesis guess;
    const bool followsModel = !m_modelTimes.empty() && index % oneInModelDoubters != 0;
    if (!followsModel && random.fraction() < shareInOtherOrders) {
        std::vector<std::size_t> order = m_axes;
        random.shuffle(order);
        for (std::size_t place = 0; place < order.size(); ++place)
            guess.order.at(m_axes[place]) = order[place];
    }
    const auto about = [&random](double centre, double spread) {
        return static_cast<float>(centre + spread * random.normal());
    };
    const double lowered = followsModel ? besideModel : 0;
    const double absent = absentWeight + lowered;
    guess.guessed.fill(static_cast<float>(absent));
    guess.guessed[GroupCosts::Dispatch] = about(0, dispatchSpread);
    for (std::size_t cost = GroupCosts::IdleLanes; cost < GroupCosts::WarpSectors; ++cost)
        guess.guessed.at(cost) = about(lowered, weightSpread);
    guess.guessed[emptyLaunchTerm] = about(lowered, weightSpread);
    for (const std::size_t axis : m_axes) {
        if (random.below(2) == 0)
            continue;
        for (std::size_t cost = 0; cost < GroupCosts::costsPerAxis; ++cost)
            guess.guessed.at(GroupCosts::WarpSectors + GroupCosts::costsPerAxis * axis + cost) =
                about(memoryWeight + lowered, weightSpread);
    }
    if (followsModel)
        guess.guessed[modelTerm] = 0;
    return guess;
}

const std::vector<float>& KernelHypotheses::amounts(const LaneOrder& order)
{
    std::vector<float>& all = m_amounts[order];
    if (!all.empty())
        return all;
    const std::size_t count = m_sizes.size();
    all.resize(terms * count);
    const float fastest = m_modelTimes.empty() ? 1 : std::ranges::min(m_modelTimes);
    for (std::size_t size = 0; size < count; ++size) {
        const GroupCosts::Amounts costs = m_costs.of(m_sizes[size], order);
        for (std::size_t term = 0; term < costs.size(); ++term)
            all[term * count + size] = costs[term];
        all[modelTerm * count + size] = m_modelTimes.empty() ? 0 : m_modelTimes[size] / fastest;
        all[emptyLaunchTerm * count + size] = 1;
    }
    return all;
}

void KernelHypotheses::fit(const GaussianProcess& residuals, std::span<const float> logTimes)
{
    const auto count = std::ssize(logTimes);
    const Eigen::Map<const Eigen::VectorXf> measured(logTimes.data(), count);
    // This makes the residuals independent, each with a variance of 1.
    const std::vector<float> whiteningValues = residuals.whitening();
    const Eigen::Map<const Eigen::MatrixXf> whitening(whiteningValues.data(), count, count);
    Weights stiffness = Weights::Constant(static_cast<float>(1 / std::pow(weightFreedom, 2)));
    stiffness[GroupCosts::Dispatch] = static_cast<float>(1 / std::pow(dispatchFreedom, 2));

    std::map<LaneOrder, TermMatrix> observed;
    const double leastBefore = m_hypotheses.front().misfit;
    for (Hypothesis& guess : m_hypotheses) {
        TermMatrix& seen = observed[guess.order];
        if (seen.rows() == 0) {
            const Eigen::Map<const TermMatrix> all(amounts(guess.order).data(), std::ssize(m_sizes), termCount);
            seen = all(residuals.observed(), Eigen::all);
        }
        const Eigen::Map<const Weights> guessed(guess.guessed.data());
        Eigen::Map<Weights> fitted(guess.fitted.data());
        Eigen::VectorXf errors;
        const auto misfitOf = [&](const Weights& logWeights, const Times& times) {
            errors = whitening * (measured - times.total.log().matrix());
            return (errors.squaredNorm() + (logWeights - guessed).cwiseAbs2().dot(stiffness)) / 2;
        };
        const Times times(seen, weightsOf(guess.fitted));
        const bool isFarBehind = guess.misfit > leastBefore + farBehind;
        guess.misfit = misfitOf(fitted, times);
        if (isFarBehind && count % launchesBetweenRevivals != 0)
            continue;
        // One step of Gauss and Newton's method for each new observation, shortened until it is an improvement.
        const TermMatrix slopes = whitening * times.slopes(seen, weightsOf(guess.fitted));
        Eigen::Matrix<float, termCount, termCount> curvature = slopes.transpose() * slopes;
        curvature.diagonal() += stiffness;
        Weights move = curvature.llt().solve(slopes.transpose() * errors - (fitted - guessed).cwiseProduct(stiffness));
        move /= std::max(1.0F, move.cwiseAbs().maxCoeff() / static_cast<float>(weightSpread));
        for (int attempt = 0; attempt < 3; ++attempt, move /= 3) {
            const double misfit = misfitOf(fitted + move, Times(seen, (fitted + move).array().exp()));
            if (misfit < guess.misfit) {
                guess.misfit = misfit;
                fitted += move;
                break;
            }
        }
    }
    std::ranges::stable_sort(m_hypotheses, {}, &Hypothesis::misfit);
}

std::vector<KernelHypotheses::Prediction> KernelHypotheses::predictions(std::size_t count)
{
    std::vector<Prediction> result;
    double sum = 0;
    for (const Hypothesis& guess : std::span(m_hypotheses).first(std::min(count, m_hypotheses.size()))) {
        const double odds = std::exp((m_hypotheses.front().misfit - guess.misfit) * temper);
        if (odds < negligibleOdds)
            break;
        sum += odds;
        Prediction& prediction = result.emplace_back(Prediction{odds, std::vector<float>(m_sizes.size())});
        const Eigen::Map<const TermMatrix> all(amounts(guess.order).data(), std::ssize(m_sizes), termCount);
        Eigen::Map<Eigen::ArrayXf>(prediction.logTimes.data(), all.rows()) =
            Times(all, weightsOf(guess.fitted)).total.log();
    }
    for (Prediction& prediction : result)
        prediction.probability /= sum;
    return result;
}

} // namespace ndtune
