#pragma once

#include <QDialog>

class QTextBrowser;

namespace ndtune {

/// The manual's Markdown pages, beside a list of them.
class ManualWindow : public QDialog {
public:
    explicit ManualWindow(QWidget* parent);

    /// By its file's name: "index.md".
    void showPage(const QString& page);

private:
    QTextBrowser* m_browser;
};

} // namespace ndtune
