#include "gui/space/axischooser.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/widgets/look.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QToolButton>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ndtune {

AxisChooser::AxisChooser() : m_x(new QComboBox), m_y(new QComboBox), m_others(menuButton({}, new QMenu(this)))
{
    m_x->setAccessibleName("Horizontal axis");
    m_y->setAccessibleName("Vertical axis");
    m_others->setAccessibleName("The other axes");
    m_others->setToolTip("Each cell shows the best of the other axes, unless you fix their values");
    setLayout(row({m_x, m_y, m_others}));
    for (QComboBox* box : {m_x, m_y}) {
        box->setToolTip(box->accessibleName());
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(box, &QComboBox::activated, this, [this, box] {
            MapProjection next = m_projection;
            auto [own, rest] = box == m_x ? std::tie(next.x, next.y) : std::tie(next.y, next.x);
            const std::string name = box->currentData().toString().toStdString();
            if (name == rest)
                rest = own;
            own = name;
            if (next.x.empty())
                std::swap(next.x, next.y);
            next.fixed.erase(name);
            setProjection(next);
        });
    }
    connect(m_others->menu(), &QMenu::aboutToShow, this, &AxisChooser::fillOthersMenu);
    list();
}

void AxisChooser::setProjection(const MapProjection& projection)
{
    m_projection = projection;
    list();
    emit changed();
}

bool AxisChooser::follow(const RunPointer& run)
{
    if (run == m_run && (!run || run->index().axesRevision() == m_axesRevision))
        return false;
    const auto has = [&](const std::string& name) {
        return std::ranges::count(run->index().axes(), name, &Axis::name) > 0;
    };
    const bool anew =
        run && !(m_run && m_run->info().target.target == run->info().target.target && m_run->stage() == run->stage() &&
                 has(m_projection.x) && (m_projection.y.empty() || has(m_projection.y)));
    if (anew) {
        const MapProjection earlier = std::exchange(m_projection, defaultProjection(run->index()));
        m_projection.onlyPowersOfTwo = earlier.onlyPowersOfTwo;
        m_projection.everySize = earlier.everySize;
    }
    m_run = run;
    m_axesRevision = run ? run->index().axesRevision() : 0;
    list();
    return anew;
}

void AxisChooser::list()
{
    m_x->clear();
    m_y->clear();
    for (const Axis& axis : m_run ? m_run->index().axes() : std::vector<Axis>()) {
        if (!varies(axis) && axis.name != m_projection.x && axis.name != m_projection.y)
            continue;
        // The map itself names the axes in full.
        const QString title = axis.localDimension() ? axisTitle(axis.name).right(1) : axisTitle(axis.name);
        m_x->addItem("→ " + title, toQt(axis.name));
        m_y->addItem("↑ " + title, toQt(axis.name));
    }
    const int axes = m_x->count();
    m_y->addItem("↑ bars", QString(""));
    m_x->setCurrentIndex(m_x->findData(toQt(m_projection.x)));
    m_y->setCurrentIndex(m_projection.y.empty() ? axes : m_y->findData(toQt(m_projection.y)));
    m_x->setVisible(axes > 1);
    m_y->setVisible(axes > 1);
    const auto& fixed = m_projection.fixed;
    m_others->setText((fixed.empty() ? "Others"
                       : fixed.size() == 1
                           ? menuText(axisTitle(fixed.begin()->first) + " = " + toQt(toString(fixed.begin()->second)))
                           : QString("%1 fixed").arg(fixed.size())) +
                      "  ");
    m_others->setVisible(axes > (m_projection.y.empty() ? 1 : 2));
}

void AxisChooser::fillOthersMenu()
{
    QMenu* menu = m_others->menu();
    qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    for (const Axis& axis : m_run->index().axes()) {
        if (axis.name == m_projection.x || axis.name == m_projection.y || !varies(axis))
            continue;
        const auto fixed = m_projection.fixed.find(axis.name);
        const bool isFixed = fixed != m_projection.fixed.end();
        QMenu* values =
            menu->addMenu(menuText(axisTitle(axis.name) + ": " + (isFixed ? toQt(toString(fixed->second)) : "best")));
        values->setStyleSheet("QMenu { menu-scrollable: 1 }");
        const auto offer = [&](const QString& text, const std::optional<Value>& value) {
            QAction* action = values->addAction(menuText(text), this, [this, name = axis.name, value] {
                MapProjection next = m_projection;
                next.fixed.erase(name);
                if (value)
                    next.fixed[name] = *value;
                setProjection(next);
            });
            action->setCheckable(true);
            action->setChecked(isFixed ? value == fixed->second : !value);
        };
        offer("Best of all", std::nullopt);
        for (const Value& value : axis.values)
            offer(toQt(toString(value)), value);
    }
}

} // namespace ndtune
