#include "gui/source/gallery.h"

#include "engine/qt/outputrecord.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/source/pictureview.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QColor>
#include <QGridLayout>
#include <QLabel>
#include <QResizeEvent>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace ndtune {
namespace {

constexpr std::size_t maxExhibits = 12;

/// Red on black. It is reduced by hand, so that one wrong pixel in millions still shows.
QImage differenceMap(const BufferInspection& inspection)
{
    const std::string& differs = inspection.differs;
    const BufferData& buffer = inspection.actual;
    const bool picture = buffer.width > 0 && buffer.height > 0 && differs.size() >= buffer.width * buffer.height &&
                         buffer.layout != "points";
    std::uint64_t width = picture ? buffer.width : 16;
    while (!picture && width * width < 4 * differs.size())
        width *= 2;
    const std::uint64_t height = picture ? buffer.height : (differs.size() + width - 1) / width;
    const bool planes = buffer.layout == "planar" || buffer.layout == "yuv444";
    const std::uint64_t channels = planes ? 1 : std::max<std::uint64_t>(1, differs.size() / (width * height));
    const std::uint64_t step = (std::max(width, height) + 255) / 256;
    QImage map(static_cast<int>((width + step - 1) / step), static_cast<int>((height + step - 1) / step),
               QImage::Format_RGB32);
    map.fill(QColor(0x20, 0x20, 0x24));
    for (std::size_t at = differs.find('\1'); at != std::string::npos; at = differs.find('\1', at + 1)) {
        const std::uint64_t pixel = at / channels;
        if (planes || pixel < width * height)
            map.setPixel(static_cast<int>(pixel % width / step), static_cast<int>(pixel / width % height / step),
                         qRgb(255, 60, 50));
    }
    return map;
}

} // namespace

void Exhibits::add(const QString& caption, const BufferData& buffer)
{
    if (pictures.size() >= maxExhibits || notes.size() >= static_cast<qsizetype>(maxExhibits))
        return;
    if (const auto picture = toPicture(buffer)) {
        const QImage borrowed(reinterpret_cast<const uchar*>(picture->rgba.data()), static_cast<int>(picture->width),
                              static_cast<int>(picture->height), QImage::Format_RGBA8888);
        pictures.emplace_back(caption, borrowed.convertToFormat(QImage::Format_RGB32));
        return;
    }
    const std::vector<double> numbers = toNumbers({.type = buffer.type, .bytes = buffer.bytes.substr(0, 128)});
    QStringList first;
    for (std::size_t place = 0; place < std::min<std::size_t>(numbers.size(), 8); ++place)
        first << QString::number(numbers[place], 'g', 5);
    notes << caption + " (" + toQt(buffer.type) + "): " + first.join(", ") + (numbers.size() > 8 ? ", …" : "");
}

void Exhibits::add(const BufferInspection& inspection)
{
    const QString name = toQt(inspection.before.name);
    if (inspection.actual.bytes.empty() ||
        (inspection.actual.bytes == inspection.before.bytes && inspection.differs.empty()))
        return add(name + ", input", inspection.before);
    add(name + ", output", inspection.actual);
    notes << outputText(recordOutput(inspection.before, inspection.actual));
    const std::size_t first = inspection.differs.find('\1');
    if (first == std::string::npos)
        return;
    add(name + ", expected", inspection.expected);
    pictures.emplace_back(name + ", where it differs", differenceMap(inspection));
    const std::vector<double> actual = toNumbers(inspection.actual);
    const std::vector<double> expected = toNumbers(inspection.expected);
    QString note = name + ": " + countText(static_cast<std::uint64_t>(std::ranges::count(inspection.differs, '\1'))) +
                   " of " + countText(inspection.differs.size()) + " values differ.";
    if (first < std::min(actual.size(), expected.size()))
        note += QString(" The first is [%1]: %2, not %3.")
                    .arg(first)
                    .arg(actual[first], 0, 'g', 9)
                    .arg(expected[first], 0, 'g', 9);
    notes.prepend(note);
}

Gallery::Gallery() : m_grid(new QGridLayout), m_notes(plainLabel({}, true))
{
    m_notes->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_notes->setAlignment(Qt::AlignTop);
    QBoxLayout* layout = column({m_notes}, 4);
    layout->addLayout(m_grid, 1);
    setLayout(layout);
}

void Gallery::setExhibits(const Exhibits& exhibits)
{
    qDeleteAll(std::exchange(m_views, {}));
    for (const auto& [caption, image] : exhibits.pictures)
        m_views.push_back(new PictureView(caption, image));
    for (PictureView* from : m_views) {
        for (PictureView* to : m_views)
            connect(from, &PictureView::viewChanged, to, &PictureView::setView);
    }
    m_notes->setText(exhibits.notes.join('\n'));
    m_notes->setVisible(!exhibits.notes.isEmpty());
    m_columns = 0;
    arrange();
}

void Gallery::resizeEvent(QResizeEvent*)
{
    arrange();
}

void Gallery::arrange()
{
    const int count = static_cast<int>(m_views.size());
    const auto pictureWidth = [&](int columns) {
        const int rows = (count + columns - 1) / columns;
        return std::min(width() / columns, (height() / rows - 24) * 16 / 9);
    };
    int best = 1;
    for (int columns = 2; columns <= count; ++columns)
        best = pictureWidth(columns) > pictureWidth(best) ? columns : best;
    if (std::exchange(m_columns, best) == best)
        return;
    for (int place = 0; place < count; ++place) {
        m_grid->removeWidget(m_views[static_cast<std::size_t>(place)]);
        m_grid->addWidget(m_views[static_cast<std::size_t>(place)], place / best, place % best);
    }
}

} // namespace ndtune
