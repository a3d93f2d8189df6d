#pragma once

#include <QEvent>
#include <QPlainTextEdit>
#include <QString>

namespace ndtune {

/// Shows a unified diff, with its added and removed lines coloured.
class DiffView : public QPlainTextEdit {
public:
    DiffView();

    void setDiff(const QString& diff);

protected:
    void changeEvent(QEvent* event) override;

private:
    void colour();
};

} // namespace ndtune
