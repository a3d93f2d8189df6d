#pragma once

// The tuner that an application links: <ndtune/tuner.h>, in the CMake target NDTune::embed. It needs C++17.

#if !defined(CL_TARGET_OPENCL_VERSION) && !defined(CL_HPP_TARGET_OPENCL_VERSION)
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// Launches kernels with their tuned local sizes, and tunes those that it has no row for. Any thread may call any
/// member. Launches return OpenCL's status; all else throws std::runtime_error with a message for the user.
class Tuner {
public:
    /// A local size. All zeros leave it to the driver.
    using Local = std::array<std::size_t, 3>;

    /// A global size or offset: {width}, {width, height} or {width, height, depth}.
    struct Range {
        Range() : dimensions(0), size{} {}
        Range(std::size_t x) : dimensions(1), size{x, 1, 1} {}
        Range(std::size_t x, std::size_t y) : dimensions(2), size{x, y, 1} {}
        Range(std::size_t x, std::size_t y, std::size_t z) : dimensions(3), size{x, y, z} {}

        cl_uint dimensions;
        std::array<std::size_t, 3> size;
    };

    /// A buffer or image that the kernel writes. It is restored after each trial launch, and a size that gives it
    /// another content than the baseline does cannot win.
    struct Output {
        enum class Compare { Bytes, Floats, Never };

        Output(cl_mem written, Compare how = Compare::Bytes, double relative = 1e-5)
            : memory(written), compare(how), tolerance(relative)
        {
        }

        cl_mem memory;
        Compare compare;
        double tolerance; ///< for Floats: |a - b| <= tolerance * max(1, |a|)
    };

    /// A view of a braced list or a vector, for the time of one call. It spares each launch an allocation.
    class Outputs {
    public:
        Outputs(std::initializer_list<Output> list) : Outputs(list.begin(), list.size()) {}
        Outputs(const std::vector<Output>& list) : Outputs(list.data(), list.size()) {}

        const Output* begin() const { return m_begin; }
        const Output* end() const { return m_end; }

    private:
        Outputs(const Output* first, std::size_t count) : m_begin(first), m_end(first + count) {}

        const Output* m_begin;
        const Output* m_end;
    };

    /// What a callback launches through.
    class Dispatch {
    public:
        /// For the callback's own commands. During a search it need not be the application's queue.
        virtual cl_command_queue queue() const = 0;
        /// The size of this launch, for arguments that depend on it.
        virtual Local local() = 0;
        /// During a search only the first slice is launched.
        virtual bool isTrial() const = 0;
        /// Call it before the first slice.
        virtual void writes(const Output& output) = 0;
        /// clEnqueueNDRangeKernel with the local size filled in. Call it once for each slice.
        virtual cl_int enqueue(cl_kernel kernel, const Range& global, const Range& offset = {},
                               const std::vector<cl_event>& waitList = {}, cl_event* event = nullptr) = 0;

    protected:
        ~Dispatch() = default;
    };

    /// Binds a kernel's arguments and enqueues it. A search calls it many times.
    using Callback = std::function<cl_int(Dispatch&)>;

    /// Rapid, Normal and Exhaustive walk ACL's lists. Full tries every legal size.
    enum class Mode { Auto, Rapid, Normal, Exhaustive, Full };

    struct Options {
        Mode mode = Mode::Auto;
        bool tuneNewKernels = true;
        bool tuneWbsm = true; ///< where the device has cl_arm_scheduling_controls
        /// For each search; 0 sets no limit.
        std::uint64_t maxLaunches = 0;
        double maxSeconds = 0;
        /// "20.11" for that ACL release's keys and candidates.
        std::string aclRelease;
        /// Hears of each search and each fallback, perhaps on several threads at once. Without it nothing is printed.
        std::function<void(const std::string& line)> log;
    };

    struct Entry {
        std::string key;
        Local local{};
        int wbsm = 0;
        std::string device{};                            ///< empty for any device that has the key
        std::map<std::string, std::string> parameters{}; ///< from a JSON table; the application builds with them
    };

    /// A kernel with this config id, or an empty one, is never looked up or tuned.
    static constexpr std::string_view noTuneId = "no_config_id";

    Tuner();
    explicit Tuner(Options options);
    Tuner(const Tuner&) = delete;
    Tuner& operator=(const Tuner&) = delete;
    ~Tuner();

    /// Launches a kernel whose arguments are set. Without a row it first searches, if new kernels are tuned, and waits
    /// for the queue to do so. `hint` is what the application would use: the baseline, and the fallback.
    cl_int enqueue(std::string_view configId, cl_command_queue queue, cl_kernel kernel, const Range& global,
                   Outputs outputs = {}, const Local& hint = {}, cl_event* event = nullptr);
    cl_int enqueue(std::string_view configId, cl_command_queue queue, const Callback& callback, const Local& hint = {});

    /// The static step, for set-up: the table's size, else a heuristic's. It launches nothing.
    Local suggest(std::string_view configId, cl_device_id device, cl_kernel kernel, const Range& global) const;

    Mode mode() const;
    void setMode(Mode mode);
    bool tunesNewKernels() const;
    void setTuneNewKernels(bool on);

    /// "<config id>_<target>_MP<compute units>".
    std::string key(std::string_view configId, cl_device_id device) const;
    std::optional<Entry> find(std::string_view configId, cl_device_id device) const;
    /// Takes the place of what the key had.
    void add(const Entry& entry);
    std::vector<Entry> exportRows() const;
    /// Replaces all rows.
    void importRows(const std::vector<Entry>& entries);

    /// Adds a table's rows; those that the tuner has already win. False where the file does not exist.
    bool load(const std::string& path);
    /// Writes the rows atomically, in the file's format; a new file is ACL's if its name ends in .csv, else JSON.
    /// Rows that only the file has stay in it, unless importRows was called since the last save.
    void save(const std::string& path);

private:
    class Implementation;
    std::unique_ptr<Implementation> m_implementation;
};

} // namespace ndtune
