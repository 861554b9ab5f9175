#include "offline/read/raw/definitions/keys.h"

#include <bit>
#include <cmath>

#include "offline/classic/keys.h"
#include "offline/io/text.h"
#include "offline/read/raw/definitions/definitions.h"
#include "shared/format/attributes.h"

namespace extrae::raw {

using format::Tag;
using model::ValueType;

void Keys::define(const Source& source, uint32_t key, std::string_view name) {
  names_.try_emplace({source.number, key}, name.empty() ? "(no name)" : io::as_utf8(name));
}

uint32_t Keys::type_of(Definitions& definitions, const Source& source, uint32_t key, ValueType value_type,
                       uint32_t described) {
  // A call's attributes are searched one by one. Only extrae-cmd has higher keys, and it names them.
  if (key > format::kSharedKey && !names_.contains({source.number, key})) key = format::kSharedKey;
  const auto [entry, is_new] =
      types_.try_emplace({source.number, key, static_cast<uint32_t>(value_type), described});
  if (is_new) entry->second = add_type(definitions, source, key, value_type, described);
  return entry->second;
}

uint32_t Keys::add_type(Definitions& definitions, const Source& source, uint32_t key, ValueType value_type,
                        uint32_t described) {
  if (key == format::kForSpanKey || key == format::kQueuedKey) {
    uint32_t number = described == format::kSpanWorkType ? classic::kWorkSpanKey : classic::kParentSpanKey;
    if (key == format::kQueuedKey) number = classic::kQueuedKey;
    const std::optional<classic::EventType> type = classic::own_key_type(number);
    if (!type || type->describes != described || value_type != ValueType::kInteger) return 0;
    definitions.labels.type(number) = *type;
    return number;
  }
  if (described != format::kRegionType && described != format::kMarkType) return 0;
  const auto known = names_.find({source.number, key});
  const std::string name = known != names_.end() ? known->second : "Key " + std::to_string(key);
  const uint64_t hash = format::hash(name, uint64_t{described} << 8 | static_cast<uint8_t>(value_type));
  const auto preferred = static_cast<uint32_t>(format::kFirstNamedType + hash % format::kNamedTypeCount);
  const uint32_t number = format::claim_number({hash, 0, preferred}, "",
                                               [&](uint32_t each) { return &definitions.type_owners[each]; });
  definitions.labels.type(number) = classic::key_type(name, value_type, described);
  return number;
}

std::optional<GivenAttribute> attribute_in(Definitions& definitions, const Source& source,
                                           const Record& record) {
  GivenAttribute given;
  uint32_t described = format::kRegionType;
  std::optional<Record> inner = record;
  if (record.tag == Tag::kOfMark) {
    given.target = GivenAttribute::Target::kMark;
    described = format::kMarkType;
    inner = inner_record(record, 0);
  } else if (record.tag == Tag::kOfCall) {
    given = {GivenAttribute::Target::kCall, fields_of<format::OfCall>(record)};
    inner = inner_record(record, sizeof given.call);
    if (inner) described = region_meaning(definitions, source, given.call.region).event.type;
  }
  if (!inner) return std::nullopt;
  uint32_t key = inner->operand;
  ValueType value_type = ValueType::kInteger;
  given.event.value = static_cast<int64_t>(inner->value);
  switch (inner->tag) {
    case Tag::kIntegerAttribute: break;
    case Tag::kSmallAttribute:
      key = format::small_key(inner->operand);
      given.event.value = format::small_value(inner->operand);
      break;
    case Tag::kRealAttribute: {
      const auto real = std::bit_cast<double>(inner->value);
      value_type = ValueType::kReal;
      if (std::isinf(real)) given.text = real > 0 ? "inf" : "-inf";
      if (std::isnan(real)) given.text = "NaN";
      break;
    }
    case Tag::kTextAttribute: {
      if (inner->rest.size() < sizeof(format::Key)) return std::nullopt;
      key = fields_of<format::Key>(*inner).key;
      const std::span<const std::byte> text = inner->rest.subspan(sizeof(format::Key));
      given.text.emplace(reinterpret_cast<const char*>(text.data()), text.size());
      break;
    }
    default: return std::nullopt;
  }
  given.event.type = definitions.keys.type_of(definitions, source, key,
                                              given.text ? ValueType::kText : value_type, described);
  return given.event.type != 0 ? std::optional(given) : std::nullopt;
}

uint32_t attributed_type() { return format::kRegionType; }

bool is_work_type(uint32_t type) { return type == format::kSpanWorkType; }

bool takes_attributes(classic::Event event) {
  return event.value != 0 && (event.type == format::kRegionType || event.type == format::kSpanWorkType ||
                              event.type == format::kMarkType);
}

}  // namespace extrae::raw
