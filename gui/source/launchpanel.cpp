#include "gui/source/launchpanel.h"

#include "engine/qt/bufferlabels.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/session/rows.h"
#include "engine/table/table.h"
#include "gui/source/gallery.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QModelIndex>
#include <QPainter>
#include <QPalette>
#include <QPushButton>
#include <QRectF>
#include <QSplitter>
#include <QStyleOptionViewItem>
#include <QStyledItemDelegate>
#include <QTreeWidget>
#include <QTreeWidgetItem>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace ndtune {
namespace {

/// Draws a bar behind a cell that has a share in Qt::UserRole.
class ShareDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QRectF bar = QRectF(option.rect).adjusted(1, 1, -3, -1);
        bar.setWidth(bar.width() * index.data(Qt::UserRole).toDouble());
        painter->fillRect(bar, blend(option.palette.color(QPalette::Base), accents(option.palette).baseline, 0.3));
        QStyledItemDelegate::paint(painter, option, index);
    }
};

double totalMs(const std::vector<PipelinePass::Stage>& stages)
{
    double ms = 0;
    for (const auto& stage : stages)
        ms += stage.ms;
    return std::max(ms, 1e-9);
}

} // namespace

struct LaunchPanel::Passes {
    std::vector<PipelinePass::Stage> before;
    std::vector<PipelinePass::Stage> after;
    Exhibits exhibits;

    /// Untuned and tuned passes take turns, so that a change in the device's speed meets both alike. Returns the last.
    PipelinePass measure(DeviceContext& context, const TargetRequest& request, const PassOptions& options,
                         const Table& table)
    {
        constexpr int rounds = 5;
        PassOptions timesOnly = options;
        timesOnly.buffers.clear();
        PipelinePass tuned;
        std::map<std::string, std::vector<double>> times;
        const auto launchName = [](const PipelinePass::Stage& stage) {
            return stage.name + toString(Configuration{stage.launch.lws, 0, stage.parameters});
        };
        for (int round = 1; round <= rounds; ++round) {
            before = context.session.run(request, timesOnly, nullptr, context.stop).stages;
            tuned = context.session.run(request, round == rounds ? options : timesOnly, &table, context.stop);
            after = tuned.stages;
            // A stage that tuning left alone pools its samples, and so shows no false change.
            for (const auto* stages : {&before, &after}) {
                for (const auto& stage : *stages)
                    times[launchName(stage)].push_back(stage.ms);
            }
        }
        for (auto* stages : {&before, &after}) {
            for (auto& stage : *stages)
                stage.ms = summariseTimes(times[launchName(stage)]).median;
        }
        return tuned;
    }
};

LaunchPanel::LaunchPanel(Selection& selection, Jobs& jobs, Messages& messages, Devices& devices, Tables& tables,
                         Tuning& tuning)
    : Panel(selection), m_jobs(jobs), m_messages(messages), m_tables(tables), m_tuning(tuning),
      m_summary(plainLabel({}, true)), m_button(new QPushButton(namedIcon("measure"), "Run")),
      m_stages(new QTreeWidget), m_gallery(new Gallery)
{
    m_stages->setAccessibleName("Stages");
    m_stages->setHeaderLabels({"Stage", "Global size", "Local size", "From", "Before", "After", "Gain"});
    m_stages->setRootIsDecorated(false);
    m_stages->setItemDelegate(new ShareDelegate(this));
    m_stages->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_stages->setMinimumHeight(50);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_stages);
    splitter->addWidget(m_gallery);
    splitter->setStretchFactor(1, 1);
    QBoxLayout* top = row({m_summary, m_button}, 4);
    top->setStretch(0, 1);
    QBoxLayout* layout = column({splitter});
    layout->insertLayout(0, top);
    layout->setStretch(1, 1);
    layout->setSpacing(0);
    setLayout(layout);
    connect(m_button, &QPushButton::clicked, this, &LaunchPanel::launch);
    // Another device's times are not left in view.
    connect(&devices, &Devices::changed, this, [this, &devices] {
        if (!devices.chosen())
            m_target = nullptr;
        invalidate();
    });
    connect(&jobs, &Jobs::activityChanged, this, &Panel::invalidate);
}

void LaunchPanel::refresh()
{
    const TargetPointer& target = m_selection.target();
    m_button->setEnabled(target && target->isProblem() && !m_job.isPending());
    if (target && target == m_target && target->revision() == m_revision)
        return;
    m_target = target;
    m_revision = target ? target->revision() : 0;
    m_stages->clear();
    m_gallery->setExhibits({});
    m_summary->setText(target && target->isProblem()
                           ? "Run every stage as an application would, before and after tuning."
                           : "There is no kernel to launch.");
}

void LaunchPanel::launch()
{
    m_tuning.commitEdits([this] {
        if (const TargetPointer& target = m_selection.target())
            target->whenLoaded([this] { start(); });
    });
}

void LaunchPanel::start()
{
    refresh();
    if (!m_button->isEnabled())
        return;
    // A winner counts before it is added, so that its effect can be seen first.
    std::vector<Row> rows;
    QStringList unsavedKeys;
    for (const RunPointer& run : m_selection.shownRuns()) {
        for (const Row& row : m_target->isStale(*run) ? std::vector<Row>() : rowsOf(run->index().run())) {
            const Row* held = m_tables.table()->find(row.key, row.device);
            if (held && held->lws == row.lws && held->parameters == row.parameters)
                continue;
            rows.push_back(row);
            unsavedKeys << toQt(row.key);
        }
    }
    PassOptions options{.timeoutSeconds = m_tuning.options().timeoutSeconds,
                        .aclRelease = m_tuning.options().aclRelease};
    // The first buffer and the last few are a pipeline's input and its results.
    const auto& buffers = m_target->summary()->buffers;
    for (std::size_t place = 0; place < buffers.size(); ++place) {
        if (place == 0 || place + 5 >= buffers.size())
            options.buffers.push_back(buffers[place].name);
    }
    m_summary->setText("Running…");
    m_job = m_jobs.onDevice(
        {"Running " + m_target->name()},
        [request = m_target->request(), options, rows, held = m_tables.table()](DeviceContext& context) {
            Table table;
            for (const Row& row : held->rowsInEffect())
                table.put(row);
            for (const Row& row : rows)
                table.put(row);
            Passes passes;
            PipelinePass tuned = passes.measure(context, request, options, table);
            const auto arguments =
                request.problem
                    ? capturedArguments(*request.problem, 0, context.session.device(context.stop), context.stop)
                    : std::vector<CapturedArgument>();
            for (BufferData& buffer : tuned.buffers) {
                labelBuffer(buffer, arguments);
                passes.exhibits.add(toQt(buffer.name), buffer);
            }
            if (!passes.exhibits.pictures.empty())
                passes.exhibits.notes.clear();
            return passes;
        },
        [this, target = m_target, revision = m_revision, unsavedKeys](const Passes& passes) {
            if (target == m_target && revision == m_revision)
                present(passes, unsavedKeys);
        },
        [this, target = m_target](const Failure& failure) {
            m_summary->setText(failure.stopped ? "Stopped." : "It did not run.");
            m_messages.report("Cannot run it", failure, target.get());
        });
}

void LaunchPanel::present(const Passes& passes, const QStringList& unsavedKeys)
{
    const double before = totalMs(passes.before);
    const double after = totalMs(passes.after);
    m_stages->clear();
    for (const auto& stage : passes.after) {
        const auto untuned = std::ranges::find(passes.before, stage.name, &PipelinePass::Stage::name);
        const double wasMs = untuned == passes.before.end() ? 0 : untuned->ms;
        const auto timeWithShare = [](double ms, double total) {
            return timeText(ms) + QString("  %1%").arg(qRound(100 * ms / total));
        };
        const QString from = !stage.fromTable                               ? "default"
                             : unsavedKeys.contains(toQt(stage.launch.key)) ? "this run"
                                                                            : "table";
        auto* item = new QTreeWidgetItem(
            m_stages, {toQt(stage.name), extentText(stage.launch.gws), configurationText({.lws = stage.launch.lws}),
                       from, timeWithShare(wasMs, before), timeWithShare(stage.ms, after),
                       stage.ms > 0 && wasMs > 0 && wasMs != stage.ms ? ratioText(wasMs / stage.ms) : ""});
        item->setData(4, Qt::UserRole, wasMs / before);
        item->setData(5, Qt::UserRole, stage.ms / after);
        item->setToolTip(2, literalHtml(toQt(toString(stage.parameters))));
    }
    m_summary->setText(before != after ? "In all " + timeText(before) + " before and " + timeText(after) +
                                             " after: " + ratioText(before / after) + ", by the medians of five passes."
                                       : "In all " + timeText(after) + ". Every stage still has its default size.");
    const int wanted =
        m_stages->header()->height() + 6 + m_stages->sizeHintForRow(0) * std::min(6, m_stages->topLevelItemCount());
    static_cast<QSplitter*>(m_stages->parentWidget())
        ->setSizes({wanted, std::max(60, m_stages->parentWidget()->height() - wanted)});
    m_gallery->setExhibits(passes.exhibits);
}

} // namespace ndtune
