#include "gui/table/comparedialog.h"

#include "engine/qt/qtext.h"
#include "engine/table/columns.h"

#include <QAbstractTableModel>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableView>
#include <QVBoxLayout>

namespace ndtune {

class CompareDialog::Model : public QAbstractTableModel {
public:
    Model(std::vector<RowDifference> differences, Side left, Side right, bool merging, QObject* parent)
        : QAbstractTableModel(parent), m_differences(std::move(differences)),
          m_sides{std::move(left), std::move(right)}, m_merging(merging), m_takesRight(m_differences.size())
    {
    }

    bool takesRight(std::size_t row) const { return m_takesRight[row]; }

    void take(bool right, int first, int last)
    {
        std::fill(m_takesRight.begin() + first, m_takesRight.begin() + last + 1, right);
        emit dataChanged(index(first, 1), index(last, 2));
    }

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_differences.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : 3; }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
            return {};
        return section == 0 ? tr("Key") : m_sides[section - 1].name;
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const RowDifference& difference = m_differences[index.row()];
        const bool right = index.column() == 2;
        const Row* row = right ? difference.right : difference.left;
        if (role == Qt::DisplayRole || role == Qt::ToolTipRole) {
            const QString text = index.column() == 0 ? toQt(rowTitle(difference.either()))
                                 : row               ? describe(*row)
                                                     : tr("no row");
            return role == Qt::DisplayRole ? text : literalHtml(text);
        }
        if (index.column() == 0)
            return {};
        const bool taken = right == takesRight(index.row());
        if (role == Qt::CheckStateRole && m_merging)
            return taken ? Qt::Checked : Qt::Unchecked;
        if (role != Qt::BackgroundRole || !row || (m_merging && !taken))
            return {};
        if (!m_merging && difference.left && difference.right)
            return QColor(240, 170, 0, 60);
        return m_merging || right ? QColor(40, 170, 80, 60) : QColor(230, 50, 50, 60);
    }

    Qt::ItemFlags flags(const QModelIndex& index) const override
    {
        return QAbstractTableModel::flags(index) |
               (m_merging && index.column() > 0 ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
    }

    bool setData(const QModelIndex& index, const QVariant&, int) override
    {
        take(index.column() == 2, index.row(), index.row());
        return true;
    }

private:
    static QString describe(const Row& row)
    {
        const QString settings = toQt(settingsText(row));
        return row.timeMs > 0
                   ? tr("%1   %2 ms, %3")
                         .arg(settings, toQt(cellText(row, Column::Time)), toQt(cellText(row, Column::Origin)))
                   : settings;
    }

    std::vector<RowDifference> m_differences;
    Side m_sides[2];
    bool m_merging;
    std::vector<bool> m_takesRight;
};

CompareDialog::CompareDialog(std::vector<RowDifference> differences, Side left, Side right, const QString& summary,
                             bool merging, QWidget* parent)
    : QDialog(parent), m_model(new Model(std::move(differences), std::move(left), std::move(right), merging, this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(merging ? tr("Merge Tables") : tr("Compare Tables"));
    auto* label = new QLabel(summary);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    auto* view = new QTableView;
    view->setModel(m_model);
    view->setWordWrap(false);
    view->setTabKeyNavigation(false);
    view->setSelectionMode(QAbstractItemView::NoSelection);
    view->verticalHeader()->hide();
    view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
    view->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    view->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Interactive);
    view->setColumnWidth(0, 480);

    auto* buttons =
        new QDialogButtonBox(merging ? QDialogButtonBox::Ok | QDialogButtonBox::Cancel : QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    if (merging) {
        buttons->button(QDialogButtonBox::Ok)->setText(tr("Merge"));
        connect(view, &QTableView::clicked, this, [this](const QModelIndex& index) {
            if (index.column() > 0)
                m_model->setData(index, {}, Qt::CheckStateRole);
        });
        for (const bool side : {false, true})
            connect(buttons->addButton(side ? tr("Take All on the Right") : tr("Keep All on the Left"),
                                       QDialogButtonBox::ResetRole),
                    &QPushButton::clicked, this, [this, side] { m_model->take(side, 0, m_model->rowCount() - 1); });
    }
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(label);
    layout->addWidget(view, 1);
    layout->addWidget(buttons);
    resize(1000, 460);
}

bool CompareDialog::takesRight(std::size_t difference) const
{
    return m_model->takesRight(difference);
}

} // namespace ndtune
