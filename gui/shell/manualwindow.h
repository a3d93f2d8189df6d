#pragma once

#include "engine/qt/jobs.h"

#include <QByteArray>
#include <QDialog>
#include <QMap>
#include <QString>
#include <QWidget>

class QListWidget;
class QTextBrowser;

namespace ndtune {

/// The manual's Markdown pages, beside a list of them.
class ManualWindow : public QDialog {
public:
    ManualWindow(Jobs& jobs, QWidget* parent);

    /// By its file's name: "index.md".
    void showPage(const QString& page);

private:
    void listPages(QListWidget& pages) const;

    QMap<QString, QByteArray> m_files;
    QString m_wanted;
    QTextBrowser* m_browser;
};

} // namespace ndtune
