#include "host/modules/support/children.h"

#include "host/modules/support/preparation.h"

namespace extrae::modules {

bool follows_children() { return is_setting_on("heap"); }

}  // namespace extrae::modules
