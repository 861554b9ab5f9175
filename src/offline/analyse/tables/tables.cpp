#include "offline/analyse/tables/tables.h"

namespace extrae::report {

Cell percentage(double part, double whole) { return whole > 0 ? Cell(100 * (part / whole)) : Cell(); }

}  // namespace extrae::report
