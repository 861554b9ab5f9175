#include "offline/model/definitions.h"

namespace extrae::model {

std::string Definition::label(int64_t label_id) const {
  const auto found = labels.find(label_id);
  return found != labels.end() ? found->second : name + " " + std::to_string(label_id);
}

const SourceLine* Region::source() const {
  const auto found = category->sources.find(id);
  return found != category->sources.end() ? &found->second : nullptr;
}

const Role& Region::role() const {
  const auto found = category->roles.find(id);
  return found != category->roles.end() ? found->second : category->role;
}

}  // namespace extrae::model
