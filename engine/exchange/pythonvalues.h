#pragma once

#include "engine/exchange/python.h"

namespace ndtune::python {

// What Python's operators and functions make of values. Failures throw InputError without a place.

std::int64_t integerOf(const Value& value);
Value operateOnScalars(const std::string& operation, const Value& a, const Value& b);
bool less(const Value& a, const Value& b);
bool holds(const std::string& comparison, const Object& left, const Object& right);
/// Nothing where there is no such function of one number.
std::optional<Value> applyToScalar(const std::string& function, const Value& value);

} // namespace ndtune::python
