#pragma once

#include "gui/model/figurerows.h"

#include <QKeyEvent>
#include <QString>
#include <QTableWidget>

#include <string>
#include <vector>

namespace ndtune {

/// Figures of a few configurations side by side, as tall as its rows. A click on an explained one asks for its map.
class FigureTable : public QTableWidget {
    Q_OBJECT

public:
    FigureTable();

    /// `mapped` is the name of the figure that has a map now.
    void setFigures(const std::vector<FigureColumn>& columns, const std::vector<FigureRow>& rows,
                    const std::string& mapped);

signals:
    /// The name is empty where the mapped figure was chosen again.
    void mapRequested(const std::string& name, const QString& label);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void request(int row);

    std::vector<FigureRow> m_rows;
    std::string m_mapped;
};

} // namespace ndtune
