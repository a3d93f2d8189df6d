#pragma once

#include "engine/opencl/context.h"
#include "engine/problem/problem.h"

#include <functional>
#include <list>
#include <map>
#include <set>

namespace ndtune {

/// A program did not build. The message holds the compiler's log.
class BuildFailure : public Error {
public:
    using Error::Error;
};

struct Build {
    ProgramSpec program;
    std::string options;
};

/// One context's programs by source and options, failed ones too. The least recently used give way.
class ProgramCache {
public:
    explicit ProgramCache(const Context& context) : m_context(context) {}

    bool has(const Build& build) const { return m_places.contains(keyOf(build)); }
    /// Throws BuildFailure.
    cl::Program get(const Build& build);
    cl::Program get(const std::string& source, const std::string& options);
    /// `progress` hears the indices of the unfinished builds, at the start and after each, from one thread at a time.
    void buildTogether(const std::vector<Build>& builds, unsigned threads,
                       const std::function<void(const std::set<std::size_t>&)>& progress);

    static constexpr std::size_t capacity = 256;

private:
    struct Entry {
        std::string key;
        cl::Program program;
        std::string failure;
    };

    static std::string keyOf(const Build& build) { return build.program.content.hash + build.options; }
    Entry compile(const Build& build) const;
    void keep(Entry entry);

    const Context& m_context;
    std::list<Entry> m_entries;
    std::map<std::string, std::list<Entry>::iterator> m_places;
};

} // namespace ndtune
