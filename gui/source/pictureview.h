#pragma once

#include <QImage>
#include <QWidget>

namespace ndtune {

/// A captioned picture that fits its space. The wheel zooms, a drag moves it and a double click fits it again.
class PictureView : public QWidget {
    Q_OBJECT

public:
    PictureView(const QString& caption, QImage image);

    /// `centre` is in parts of the picture's width and height.
    void setView(double zoom, QPointF centre);

signals:
    void viewChanged(double zoom, QPointF centre);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    QRectF area() const;
    QRectF placed() const;

    QString m_caption;
    QImage m_image;
    QImage m_reduced; ///< smoothly, for the size last drawn
    double m_zoom = 1;
    QPointF m_centre{0.5, 0.5};
    QPointF m_dragged;
};

} // namespace ndtune
