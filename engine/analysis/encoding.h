#pragma once

// Requests and answers as bytes. Include this only in source files: it costs seconds. A structure takes part with
//     template <typename Archive> void serialize(Archive& archive) { archive(first, second); }

#include "engine/analysis/analyserclient.h"
#include "engine/data/elementtype.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace ndtune {

template <typename Archive>
void serialize(Archive& archive, Place& place)
{
    archive(place.file, place.line);
}

template <typename Archive>
void serialize(Archive& archive, ElementType& type)
{
    archive(type.scalar, type.lanes);
}

template <typename Message>
std::string encodeAnalysis(const Message& message)
{
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(message);
    return std::move(stream).str();
}

template <typename Message>
Message decodeAnalysis(std::string bytes)
{
    std::istringstream stream(std::move(bytes));
    Message message{};
    try {
        cereal::BinaryInputArchive{stream}(message);
    } catch (const std::exception&) {
        throw AnalyserError(AnalyserError::Cause::Crashed, "ndtune-analyser is not of this version of NDTune");
    }
    return message;
}

/// The client's side of a kind of request. Throws AnalyserError and Stopped.
template <typename Answer, typename Request>
Answer askAnalyserFor(std::string_view kind, const Request& request, const AnalyserOptions& options)
{
    return decodeAnalysis<Answer>(askAnalyser(kind, encodeAnalysis(request), options));
}

/// The analyser's side of a kind of request.
template <typename Answer, typename Request>
std::string answerWith(Answer (*handler)(const Request&), std::string request)
{
    return encodeAnalysis(handler(decodeAnalysis<Request>(std::move(request))));
}

/// What the analyser writes, and the cache keeps.
struct AnalyserReply {
    bool refused = false;
    Place place;
    std::string content; ///< the answer, or the reason for a refusal

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(refused, place, content);
    }
};

} // namespace ndtune
