#pragma once

#include "engine/table/table.h"

#include <QString>

#include <memory>
#include <string>

class QWidget;

namespace ndtune {

class TableFormat;
class TablePage;

// What the editor does to a whole table. Each asks what it needs, and does long work on the document's worker.

QString chooseTableToOpen(QWidget* parent, const QString& title, const QString& nearPath);
/// Starts the save. False where the user cancels.
bool saveTablePage(TablePage& page, bool askForPath);

void setCellsByDialog(TablePage& page);
void convertByDialog(TablePage& page);
void convertPage(TablePage& page, const TableFormat& format);
/// `ending` is the chosen device's, such as "g76_MP12", or empty.
void retargetByDialog(TablePage& page, const std::string& ending);
void splitIntoFolder(TablePage& page);
void exportHeader(TablePage& page);

void compareWith(TablePage& page, const std::shared_ptr<const Table>& other, const QString& otherName);
void mergeFrom(TablePage& page, const std::shared_ptr<const Table>& other, const QString& otherName);

} // namespace ndtune
