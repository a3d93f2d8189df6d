// What a runner and a tuner read from each other. The first byte chooses a stream, a request or a reply, because no
// mutation would pass a frame's hash.

#include "engine/remote/frames.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    if (bytes.empty())
        return;
    const std::string rest = bytes.substr(1);
    try {
        if (bytes[0] == 'q') {
            serialise(parseRequest(rest));
        } else if (bytes[0] == 'r') {
            serialise(parseReply(rest));
        } else {
            FrameDecoder decoder;
            for (std::size_t at = 0; at < rest.size(); at += 7) {
                decoder.feed(std::string_view(rest).substr(at, 7));
                while (decoder.next()) {
                }
            }
        }
    } catch (const Error& error) {
        // A broken stream is a failure of the work, not of the user's input.
        throw InputError(error.what());
    }
}
