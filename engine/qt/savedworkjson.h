#pragma once

#include "engine/qt/savedwork.h"

#include <QJsonObject>
#include <QJsonValue>

namespace ndtune {

QJsonObject savedTargetToJson(const SavedWork::Target& target);
/// What is missing or of another type reads as empty.
SavedWork::Target savedTargetFromJson(const QJsonValue& json);

} // namespace ndtune
