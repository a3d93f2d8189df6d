#pragma once

#include "gui/model/explanations.h"

#include <QString>
#include <QStringList>

#include <string>
#include <vector>

namespace ndtune {

/// One figure of the baseline, the winner and the selected configuration, side by side.
struct FigureRow {
    QString label;
    QStringList values; ///< one for each column; empty where it is not known
    std::string name;   ///< of an explained figure, which can be mapped; else empty
    QString unit;
    bool modelled = false;
    bool isSummary = false; ///< it always shows; the others show where the columns differ
    bool isDetail = false;  ///< it shows only on request

    bool differs() const;
};

struct FigureColumn {
    enum class Role { Baseline, Winner, Selected };

    Role role = Role::Baseline;
    QString title;
    Configuration configuration;
};

/// Each configuration once.
std::vector<FigureColumn> figureColumns(const RunDocument& run);
std::vector<FigureRow> figureRows(const RunDocument& run, const std::vector<FigureColumn>& columns,
                                  const Explanations& explanations);

} // namespace ndtune
