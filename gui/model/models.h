#pragma once

#include "gui/model/explanations.h"
#include "gui/model/exports.h"
#include "gui/model/kernelarguments.h"
#include "gui/model/mapfigures.h"
#include "gui/model/planner.h"
#include "gui/model/programtuning.h"
#include "gui/model/resultrows.h"
#include "gui/model/rowlinks.h"
#include "gui/model/settings.h"
#include "gui/model/sizesweep.h"
#include "gui/model/tableprogram.h"
#include "gui/model/versions.h"
#include "gui/model/workmemory.h"

namespace ndtune {

/// Makes the models and joins them. Only the shell and tests see this whole; a view takes the few that it uses.
struct Models {
    Models();

    Jobs jobs;
    Messages messages;
    Settings settings{jobs};
    Devices devices{jobs, messages, settings};
    Tables tables{jobs, messages};
    OpenWork work{jobs, messages, settings, devices};
    Selection selection{work, messages};
    Tuning tuning{jobs, messages, devices, work, tables};
    Planner planner{jobs, messages, devices, work, selection, tables, tuning};
    Measuring measuring{jobs, messages, devices, selection, tuning};
    ResultRows rows{messages, selection, tables};
    RowLinks links{jobs, messages, work, selection, tables, tuning, measuring};
    ProgramTuning program{jobs, messages, settings, work, tables};
    TableProgram tableProgram{jobs, messages, tables};
    KernelArguments arguments{jobs, selection, devices};
    MapFigures figures{jobs, selection};
    Explanations explanations{jobs, settings, devices, selection, tuning, figures};
    Versions versions{jobs, tuning};
    SizeSweep sweep{jobs, messages, selection, tuning};
    Exports exports{jobs, messages, work};
    WorkMemory memory{jobs, messages, work, selection};
};

} // namespace ndtune
