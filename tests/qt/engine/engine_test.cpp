#include "engine/qt/engine.h"

#include "engine/base/error.h"
#include "engine/qt/mailbox.h"
#include "tests/qt/eventloop.h"
#include "tests/support/paths.h"

#include <gtest/gtest.h>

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

class EngineThreads : public testing::Test {
protected:
    EngineThreads() { ensureApplication(); }
};

TEST(Mailbox, BatchesMeasurementsAndKeepsOnlyTheNewestProgress)
{
    int wakes = 0;
    Mailbox box([&] { ++wakes; });
    for (std::uint64_t number = 1; number <= Mailbox::maxBatch + 1; ++number) {
        box.put(1, numbered(number));
        box.put({1, Progress{.launches = number}});
    }
    EXPECT_EQ(wakes, 1);
    EXPECT_EQ(std::get<Letter::Batch>(box.take()->content).size(), Mailbox::maxBatch);
    EXPECT_EQ(std::get<Letter::Batch>(box.take()->content).size(), 1U);
    EXPECT_EQ(std::get<Progress>(box.take()->content).launches, Mailbox::maxBatch + 1);
    EXPECT_FALSE(box.take());
    box.put(2, numbered(1));
    EXPECT_EQ(wakes, 2);
}

TEST_F(EngineThreads, AFloodArrivesWholeInOrderAndBeforeItsResult)
{
    Engine engine;
    std::uint64_t received = 0;
    QObject::connect(&engine, &Engine::measured, [&](JobId, const std::vector<Measurement>& batch) {
        for (const Measurement& measurement : batch)
            ASSERT_EQ(measurement.configuration.lws[0], ++received);
    });
    const auto here = std::this_thread::get_id();
    engine.onDevice(
        "flood",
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
    ASSERT_TRUE(waitUntil([&] { return engine.isIdle(); }));
    EXPECT_EQ(received, 20000U);
}

TEST_F(EngineThreads, FilesAreServedWhileTheDeviceIsBusyAndStopEmptiesTheQueue)
{
    Engine engine;
    int stopped = 0;
    bool began = false;
    QObject::connect(&engine, &Engine::noted, [&] { began = true; });
    const auto failed = [&](const Failure& failure) { stopped += failure.stopped; };
    engine.onDevice("first", waitForStop, [](int) {}, failed);
    engine.onDevice("second", [](DeviceContext&) { return 0; }, [](int) { ADD_FAILURE() << "it ran"; }, failed);
    Failure fileFailure;
    engine.onFiles([]() -> int { throw InputError("a.toml", 3, "bad"); }, [](int) {},
                   [&](const Failure& failure) { fileFailure = failure; });
    ASSERT_TRUE(waitUntil([&] { return began && fileFailure.badInput; }));
    EXPECT_EQ(fileFailure.message.toStdString(), "a.toml:3: bad");
    EXPECT_EQ(engine.activity().join(' ').toStdString(), "first second");

    engine.stopDevice();
    ASSERT_TRUE(waitUntil([&] { return engine.isIdle(); }));
    EXPECT_EQ(stopped, 2);
}

TEST_F(EngineThreads, ClosingStopsTheDeviceAndCompletesSaves)
{
    const auto saved = std::make_shared<int>(0);
    {
        Engine engine;
        engine.onDevice("endless", waitForStop, [](int) {}, [](const Failure&) { ADD_FAILURE() << "called back"; });
        for (int save = 0; save < 50; ++save)
            engine.onFiles([saved] { return ++*saved; }, [](int) {}, {});
    }
    EXPECT_EQ(*saved, 50);
}

TEST_F(EngineThreads, ASearchIsRebuiltExactlyFromItsSignals)
{
    Engine engine;
    ndtune::Run rebuilt;
    ndtune::Run returned;
    QObject::connect(&engine, &Engine::runStarted, [&](JobId, const RunInfo& info) { rebuilt.info = info; });
    QObject::connect(&engine, &Engine::runFinished, [&](JobId, const Result& result) { rebuilt.result = result; });
    QObject::connect(&engine, &Engine::measured, [&](JobId, const std::vector<Measurement>& batch) {
        for (const Measurement& measurement : batch)
            rebuilt.add(measurement);
    });
    engine.onDevice(
        "tune",
        [space = sourcePath("resources/samples/gemm_4x4_192x784.csv")](DeviceContext& context) {
            return context.session.tune({.target = space}, {.mode = Mode::Full}, nullptr, context.stop).at(0);
        },
        [&](ndtune::Run run) { returned = std::move(run); },
        [](const Failure& failure) { FAIL() << failure.message.toStdString(); });
    ASSERT_TRUE(waitUntil([&] { return engine.isIdle(); }));
    ASSERT_TRUE(rebuilt.result && returned.result);
    EXPECT_GT(rebuilt.trials().size(), 100U);
    EXPECT_EQ(rebuilt.launches(), returned.launches());
    EXPECT_TRUE(rebuilt.result->best == returned.result->best);
    EXPECT_EQ(rebuilt.info.space->size(), returned.info.space->size());
}

} // namespace
} // namespace ndtune::test
