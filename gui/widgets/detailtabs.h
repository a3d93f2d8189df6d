#pragma once

#include <QResizeEvent>
#include <QSplitter>
#include <QString>
#include <QWidget>

#include <optional>
#include <vector>

class QStackedWidget;
class QTabBar;

namespace ndtune {

/// A view above, and details in tabs below it. A click on the open tab folds the details away.
class DetailTabs : public QSplitter {
public:
    explicit DetailTabs(QWidget* above);

    /// `share` is the part of the height that the page gets until the user moves the handle.
    void addPage(const QString& title, QWidget* page, double share);
    void showPage(QWidget* page);
    void setPageTitle(QWidget* page, const QString& title);
    void setPageAvailable(QWidget* page, bool available);
    QTabBar& bar() const { return *m_bar; }
    /// Null while they are folded away.
    QWidget* openPage() const;
    void setFolded(bool folded);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void divide();

    QTabBar* m_bar;
    QStackedWidget* m_pages;
    std::vector<double> m_shares;
    /// Until the user decides, they are folded on a small screen.
    std::optional<bool> m_folded;
};

} // namespace ndtune
