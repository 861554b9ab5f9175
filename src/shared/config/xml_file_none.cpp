#include "shared/config/xml_file.h"

namespace extrae::config {

XmlProblem read_xml(const char* /*path*/, XmlVisitor& /*visitor*/) {
  return {.reason = "this build has no XML parser (it needs expat); use the EXTRAE_ variables"};
}

}  // namespace extrae::config
