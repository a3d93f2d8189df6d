#include "engine/qt/outputrecord.h"

#include "engine/base/hash.h"
#include "engine/data/elementtype.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ndtune {

OutputRecord recordOutput(const BufferData& before, const BufferData& after)
{
    const Scalar scalar = parseElementType(after.type).value_or(ElementType()).scalar;
    const std::size_t size = sizeOf(scalar);
    OutputRecord record{.buffer = before.name,
                        .type = toString(scalar),
                        .values = std::min(before.bytes.size(), after.bytes.size()) / size,
                        .hash = contentHash(after.bytes)};
    std::uint64_t finite = 0;
    for (std::size_t at = 0; at < record.values * size; at += size) {
        record.changed += std::memcmp(&before.bytes[at], &after.bytes[at], size) != 0;
        const double value = loadScalar(scalar, &after.bytes[at]);
        if (!std::isfinite(value))
            continue;
        record.least = finite == 0 ? value : std::min(record.least, value);
        record.most = finite == 0 ? value : std::max(record.most, value);
        record.mean += (value - record.mean) / static_cast<double>(++finite);
    }
    record.notFinite = record.values - finite;
    return record;
}

std::vector<OutputRecord> recordOutputs(const std::vector<BufferInspection>& buffers)
{
    std::vector<OutputRecord> records;
    for (const BufferInspection& buffer : buffers) {
        if (!buffer.actual.bytes.empty() && buffer.actual.bytes != buffer.before.bytes)
            records.push_back(recordOutput(buffer.before, buffer.actual));
    }
    return records;
}

QString outputText(const OutputRecord& record)
{
    constexpr int shownDigits = 8;
    QString text = toQt(record.buffer) + ": " + countText(record.changed) + " of " + countText(record.values) + " " +
                   toQt(record.type) + " values changed";
    if (record.notFinite < record.values)
        text += QString("; from %1 to %2, mean %3").arg(record.least).arg(record.most).arg(record.mean);
    if (record.notFinite > 0)
        text += "; " + countText(record.notFinite) + " not finite";
    return text + "; checksum " + toQt(record.hash).left(shownDigits);
}

} // namespace ndtune
