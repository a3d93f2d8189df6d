#include "engine/qt/configids.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"

#include <QRegularExpression>
#include <QRegularExpressionMatch>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {
namespace {

using Setting = TargetSummary::Setting;

/// Settings with equal values cannot be told apart in an id, so their orders are tried, up to this many.
constexpr int maxGuesses = 30;

/// A config id with its numbers and its variants' words left open.
class IdPattern {
public:
    IdPattern(TargetRequest request, const TargetSummary& summary, const QString& id) : m_request(std::move(request))
    {
        QString pattern;
        for (qsizetype at = 0; at < id.size();) {
            Field field = fieldAt(summary, id, at);
            if (field.text.isEmpty()) {
                pattern += QRegularExpression::escape(id.mid(at++, 1));
                continue;
            }
            pattern += '(' + field.choices.join('|') + ')';
            at += field.text.size();
            m_fields.push_back(std::move(field));
        }
        m_pattern.setPattern(QRegularExpression::anchoredPattern(pattern));
    }

    std::optional<ConfigIdMatch> match(const std::string& id) const
    {
        const QRegularExpressionMatch found = m_pattern.match(toQt(id));
        int guessesLeft = maxGuesses;
        return found.hasMatch() ? assign(found, 0, {}, guessesLeft) : std::nullopt;
    }

private:
    struct Field {
        QString text;
        QStringList choices;
        std::vector<std::string> settings; ///< that have this text as their value
    };

    static Field fieldAt(const TargetSummary& summary, const QString& id, qsizetype at)
    {
        qsizetype end = at;
        while (end < id.size() && id[end].isDigit())
            ++end;
        Field field;
        if (end > at)
            field = {id.mid(at, end - at), {"\\d+"}, {}};
        for (const Setting& setting : summary.settings) {
            const QString value = toQt(toString(setting.value));
            const bool isWord =
                setting.kind == Setting::Kind::Variant && ('_' + id + '_').mid(at).startsWith('_' + value + '_');
            if (isWord && value.size() > field.text.size())
                field = {value, {}, {}};
            if (setting.kind == Setting::Kind::Parameter || value != field.text)
                continue;
            field.settings.push_back(setting.name);
            for (const Value& choice : setting.choices)
                field.choices << QRegularExpression::escape(toQt(toString(choice)));
        }
        return field;
    }

    std::optional<ConfigIdMatch> assign(const QRegularExpressionMatch& found, std::size_t place,
                                        const std::map<std::string, std::string>& changed, int& guessesLeft) const
    {
        if (guessesLeft == 0)
            return std::nullopt;
        if (place == m_fields.size()) {
            --guessesLeft;
            return changed.empty() && !isOwnId(found) ? std::nullopt : prove(found.captured().toStdString(), changed);
        }
        const QString wanted = found.captured(static_cast<int>(place) + 1);
        for (const std::string& name : m_fields[place].settings) {
            auto more = changed;
            if (wanted == m_fields[place].text || !more.emplace(name, wanted.toStdString()).second)
                continue;
            if (auto match = assign(found, place + 1, more, guessesLeft))
                return match;
        }
        // The field is as it was, or follows from other settings.
        return assign(found, place + 1, changed, guessesLeft);
    }

    bool isOwnId(const QRegularExpressionMatch& found) const
    {
        return std::ranges::equal(m_fields, found.capturedTexts().mid(1), {}, &Field::text);
    }

    std::optional<ConfigIdMatch> prove(const std::string& id, const std::map<std::string, std::string>& changed) const
    {
        ConfigIdMatch match{m_request, {}};
        for (const auto& [name, value] : changed)
            match.request.settings[name] = value;
        try {
            match.summary = describeTarget(match.request);
        } catch (const Error&) {
            return std::nullopt;
        }
        if (std::ranges::count(match.summary.stages, id, &TargetSummary::Stage::configId) == 0)
            return std::nullopt;
        return match;
    }

    TargetRequest m_request;
    std::vector<Field> m_fields;
    QRegularExpression m_pattern;
};

} // namespace

std::map<std::string, ConfigIdMatch> matchConfigIds(const std::vector<std::string>& ids,
                                                    const std::vector<TargetRequest>& problems)
{
    std::map<std::string, ConfigIdMatch> matches;
    for (TargetRequest request : problems) {
        request.problem = nullptr;
        request.inputs.clear(); // a picture would fix the sizes
        TargetSummary summary;
        try {
            summary = describeTarget(request);
        } catch (const Error&) {
            continue;
        }
        for (const auto& stage : summary.stages) {
            const IdPattern pattern(request, summary, toQt(stage.configId));
            for (const std::string& id : ids) {
                if (auto match = matches.contains(id) ? std::nullopt : pattern.match(id))
                    matches.emplace(id, std::move(*match));
            }
        }
    }
    return matches;
}

} // namespace ndtune
