#pragma once

#include "engine/session/session.h"

#include <QImage>
#include <QWidget>

class QGridLayout;
class QLabel;

namespace ndtune {

class PictureView;

/// Buffers made ready to be shown. It is built on the worker's thread.
struct Exhibits {
    std::vector<std::pair<QString, QImage>> pictures;
    QStringList notes;

    /// As a picture where it is one, and else as its first numbers.
    void add(const QString& caption, const BufferData& buffer);
    /// Its input or output; for a wrong output also the expected one and where they differ.
    void add(const BufferInspection& inspection);
};

/// Pictures side by side, zoomed together, over the notes.
class Gallery : public QWidget {
public:
    Gallery();

    void setExhibits(const Exhibits& exhibits);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();

    QGridLayout* m_grid;
    QLabel* m_notes;
    std::vector<PictureView*> m_views;
    int m_columns = 0;
};

} // namespace ndtune
