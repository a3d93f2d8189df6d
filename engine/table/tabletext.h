#pragma once

#include "engine/table/formats.h"
