#include "gui/browser/argumenttable.h"

#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "gui/widgets/look.h"

#include <QAbstractItemView>
#include <QHeaderView>
#include <QTableWidgetItem>

#include <string>
#include <utility>

namespace ndtune {
namespace {

enum ArgumentColumn { NameColumn, TypeColumn, MeaningColumn, ValueColumn, FillColumn, OriginColumn, ArgumentColumns };

std::string neededFor(const ArgumentFacts& argument)
{
    switch (argument.kind) {
    case ArgumentFacts::Kind::Buffer:
        return "a number of elements";
    case ArgumentFacts::Kind::Local:
        return "bytes of local memory";
    case ArgumentFacts::Kind::Scalar:
        return argument.type ? "a value" : "bytes, in hexadecimal";
    case ArgumentFacts::Kind::Image:
        return join(imageSizeKeys(argument.typeName), ", ");
    default:
        return "nothing";
    }
}

} // namespace

ArgumentTable::ArgumentTable() : QTableWidget(0, ArgumentColumns)
{
    setAccessibleName("Arguments");
    setHorizontalHeaderLabels({"Argument", "Type", "Needs", "Value", "Filled with", "Why"});
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    horizontalHeader()->setMinimumSectionSize(80);
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSectionResizeMode(ValueColumn, QHeaderView::Stretch);
    horizontalHeader()->setSectionResizeMode(OriginColumn, QHeaderView::Stretch);
    setEditTriggers(QAbstractItemView::AllEditTriggers);
    setTabKeyNavigation(false);
    setWordWrap(false);
}

void ArgumentTable::setArguments(std::vector<ProblemDraft::Argument> arguments)
{
    using Kind = ArgumentFacts::Kind;
    m_arguments = std::move(arguments);
    setRowCount(0);
    for (const ProblemDraft::Argument& argument : m_arguments) {
        const int line = rowCount();
        insertRow(line);
        const auto put = [&](int column, const std::string& text, bool editable) {
            auto* cell = new QTableWidgetItem(toQt(text));
            if (!editable)
                cell->setFlags(Qt::ItemIsEnabled);
            if (!editable && column != NameColumn)
                cell->setForeground(accents(palette()).quiet);
            setItem(line, column, cell);
        };
        const Kind kind = argument.declared.kind;
        const bool isMemory = kind == Kind::Buffer || kind == Kind::Image;
        put(NameColumn, argument.declared.name, false);
        put(TypeColumn, argument.type, isMemory);
        put(MeaningColumn, neededFor(argument.declared), false);
        put(ValueColumn, argument.value, kind != Kind::Sampler);
        put(FillColumn, argument.fill, isMemory);
        put(OriginColumn,
            !argument.isGuess ? argument.note : "a guess" + (argument.note.empty() ? "" : ": " + argument.note), false);
        item(line, FillColumn)->setToolTip("random, scene (a generated picture), a number, or a formula of i");
        item(line, OriginColumn)->setToolTip(item(line, OriginColumn)->text().toHtmlEscaped());
        if (argument.isGuess)
            item(line, OriginColumn)->setForeground(accents(palette()).warning);
    }
}

std::vector<ProblemDraft::Argument> ArgumentTable::arguments()
{
    setCurrentItem(nullptr); // commits an open editor
    std::vector<ProblemDraft::Argument> edited = m_arguments;
    int line = 0;
    for (ProblemDraft::Argument& argument : edited) {
        for (const auto& [column, field] :
             {std::pair(TypeColumn, &argument.type), std::pair(ValueColumn, &argument.value),
              std::pair(FillColumn, &argument.fill)}) {
            const std::string typed = item(line, column)->text().trimmed().toStdString();
            if (std::exchange(*field, typed) != typed) {
                argument.isGuess = false;
                argument.note.clear();
            }
        }
        ++line;
    }
    return edited;
}

} // namespace ndtune
