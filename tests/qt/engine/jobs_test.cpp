#include "engine/qt/jobs.h"

#include "engine/base/error.h"
#include "engine/qt/jobevents.h"
#include "tests/qt/eventloop.h"
#include "tests/support/paths.h"

#include <gtest/gtest.h>

#include <QObject>
#include <QStringList>

#include <condition_variable>
#include <thread>

namespace ndtune::test {
namespace {

Measurement numbered(std::uint64_t number)
{
    return {.configuration = {.lws = {number, 1, 1}}, .outcome = {.ms = 1}};
}

int waitForStop(DeviceContext& context)
{
    context.observer.noted(Severity::Note, "waiting");
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait(lock, context.stop, [] { return false; });
    throw Stopped();
}

class JobThreads : public testing::Test {
protected:
    JobThreads() { ensureApplication(); }
};

TEST(JobEventQueue, BatchesMeasurementsAndKeepsOnlyTheNewestProgress)
{
    int wakes = 0;
    JobEventQueue box([&] { ++wakes; });
    for (std::uint64_t number = 1; number <= JobEventQueue::maxBatch + 1; ++number) {
        box.put(1, numbered(number));
        box.put({1, Progress{.launches = number}});
    }
    EXPECT_EQ(wakes, 1);
    EXPECT_EQ(std::get<JobEvent::Batch>(box.take()->content).size(), JobEventQueue::maxBatch);
    EXPECT_EQ(std::get<JobEvent::Batch>(box.take()->content).size(), 1U);
    EXPECT_EQ(std::get<Progress>(box.take()->content).launches, JobEventQueue::maxBatch + 1);
    EXPECT_FALSE(box.take());
    box.put(2, numbered(1));
    EXPECT_EQ(wakes, 2);
}

TEST_F(JobThreads, AFloodArrivesWholeInOrderAndBeforeItsResult)
{
    Jobs jobs;
    std::uint64_t received = 0;
    const RunListener listener{.measured = [&](const std::vector<Measurement>& batch) {
        for (const Measurement& measurement : batch)
            ASSERT_EQ(measurement.configuration.lws[0], ++received);
    }};
    const auto here = std::this_thread::get_id();
    const Job job = jobs.onDevice(
        {"flood", true, listener},
        [](DeviceContext& context) {
            for (std::uint64_t number = 1; number <= 20000; ++number) {
                context.observer.measured(numbered(number), false);
                context.observer.progressed({.launches = number});
            }
            return std::this_thread::get_id();
        },
        [&](std::thread::id worker) {
            EXPECT_NE(worker, here);
            EXPECT_EQ(std::this_thread::get_id(), here);
            EXPECT_EQ(received, 20000U);
        },
        {});
    ASSERT_TRUE(waitUntil([&] { return jobs.isIdle(); }));
    EXPECT_EQ(received, 20000U);
}

TEST_F(JobThreads, FilesAreServedWhileTheDeviceIsBusyAndStopEmptiesTheQueue)
{
    Jobs jobs;
    int stopped = 0;
    bool began = false;
    QObject::connect(&jobs, &Jobs::noted, [&] { began = true; });
    const auto failed = [&](const Failure& failure) { stopped += failure.stopped; };
    const Job first = jobs.onDevice({"first"}, waitForStop, [](int) {}, failed);
    const Job second =
        jobs.onDevice({"second"}, [](DeviceContext&) { return 0; }, [](int) { ADD_FAILURE() << "it ran"; }, failed);
    Failure fileFailure;
    const Job read = jobs.run(
        Worker::Files, []() -> int { throw InputError("a.toml", 3, "bad"); }, [](int) {},
        [&](const Failure& failure) { fileFailure = failure; });
    ASSERT_TRUE(waitUntil([&] { return began && fileFailure.badInput; }));
    EXPECT_EQ(fileFailure.message.toStdString(), "a.toml:3: bad");
    EXPECT_EQ(jobs.activity().join(' ').toStdString(), "first second");

    jobs.stopDeviceJobs();
    ASSERT_TRUE(waitUntil([&] { return jobs.isIdle(); }));
    EXPECT_EQ(stopped, 2);
}

TEST_F(JobThreads, ASupersededJobIsStoppedAndNeverHeardOf)
{
    Jobs jobs;
    std::vector<int> heard;
    const auto hear = [&](int number) { heard.push_back(number); };
    const auto never = [](const Failure&) { ADD_FAILURE() << "called back"; };
    Job job = jobs.onDevice({"endless"}, waitForStop, hear, never);
    job = jobs.run(Worker::Views, [] { return 1; }, hear, never);
    job = jobs.run(Worker::Views, [] { return 2; }, hear, never);
    auto receiver = std::make_unique<QObject>();
    const auto saved = std::make_shared<std::atomic<int>>(0);
    jobs.run(Worker::Files, [saved] { return ++*saved; }, hear, never).detach(receiver.get());
    receiver.reset();
    EXPECT_TRUE(job.isPending());
    ASSERT_TRUE(waitUntil([&] { return jobs.isIdle(); }));
    EXPECT_FALSE(job.isPending());
    EXPECT_EQ(heard, std::vector{2});
    EXPECT_EQ(*saved, 1);
}

TEST_F(JobThreads, ClosingStopsTheDeviceAndCompletesSaves)
{
    const auto saved = std::make_shared<int>(0);
    {
        Jobs jobs;
        const Job endless =
            jobs.onDevice({"endless"}, waitForStop, [](int) {}, [](const Failure&) { ADD_FAILURE() << "called back"; });
        for (int save = 0; save < 50; ++save)
            jobs.run(Worker::Files, [saved] { return ++*saved; }, [](int) {}, {}).detach(&jobs);
    }
    EXPECT_EQ(*saved, 50);
}

TEST_F(JobThreads, ASearchIsRebuiltExactlyFromItsSignals)
{
    Jobs jobs;
    ndtune::Run rebuilt;
    ndtune::Run returned;
    const RunListener listener{.started = [&](const RunInfo& info) { rebuilt.info = info; },
                               .measured =
                                   [&](const std::vector<Measurement>& batch) {
                                       for (const Measurement& measurement : batch)
                                           rebuilt.add(measurement);
                                   },
                               .finished = [&](const Result& result) { rebuilt.result = result; }};
    const Job job = jobs.onDevice(
        {"tune", true, listener},
        [space = sourcePath("resources/samples/gemm_4x4_192x784.csv")](DeviceContext& context) {
            return context.session.tune({.target = space}, {.mode = Mode::Full}, nullptr, context.stop).at(0);
        },
        [&](ndtune::Run run) { returned = std::move(run); },
        [](const Failure& failure) { FAIL() << failure.message.toStdString(); });
    ASSERT_TRUE(waitUntil([&] { return jobs.isIdle(); }));
    ASSERT_TRUE(rebuilt.result && returned.result);
    EXPECT_GT(rebuilt.trials().size(), 100U);
    EXPECT_EQ(rebuilt.launches(), returned.launches());
    EXPECT_TRUE(rebuilt.result->best == returned.result->best);
    EXPECT_EQ(rebuilt.info.space->size(), returned.info.space->size());
}

} // namespace
} // namespace ndtune::test
