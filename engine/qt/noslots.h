#pragma once

// Qt defines the word "slots" away, and a problem's headers have a namespace of that name. Include this before them.

#include <QObject>

#undef slots
