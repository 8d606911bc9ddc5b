// Avro's C library parses the schema. Payloads are checked by a walk of what it parsed, since version 1.11
// has no JSON decoder, and its binary reader takes any number for an enum or a boolean, and trusts the counts
// that it reads.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "avro/errors.h"
#include "avro/schema.h"
#include "fmt/core.h"
#include "scenarios/format/json.h"
#include "scenarios/format/message_schema.h"
#include "scenarios/format/units.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

int AvroChildCount(avro_schema_t schema) {
  return static_cast<int>(is_avro_record(schema) ? avro_schema_record_size(schema)
                                                 : avro_schema_union_size(schema));
}

// Avro's binary encoding.
class AvroBinaryWalk {
 public:
  explicit AvroBinaryWalk(std::string_view body) : rest_(body) {}

  bool IsExactly(avro_schema_t schema) { return Takes(schema, 0) && rest_.empty(); }

 private:
  std::optional<int64_t> TakeLong() {
    uint64_t zigzag = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      zigzag |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return static_cast<int64_t>(zigzag >> 1) ^ -static_cast<int64_t>(zigzag & 1);
    }
    return std::nullopt;
  }

  std::optional<int64_t> TakeBetween(int64_t least, int64_t most) {
    const std::optional<int64_t> number = TakeLong();
    return number && *number >= least && *number <= most ? number : std::nullopt;
  }

  bool TakeBytes(int64_t count) {
    if (count < 0 || count > std::ssize(rest_)) return false;
    rest_.remove_prefix(static_cast<size_t>(count));
    return true;
  }

  bool TakeSized() { return TakeBytes(TakeLong().value_or(-1)); }

  bool TakesBlocks(avro_schema_t item, bool has_keys, int depth) {
    while (const std::optional<int64_t> count = TakeBetween(-kMaxValues * 10, kMaxValues * 10)) {
      if (*count == 0) return true;
      if (*count < 0 && !TakeLong()) return false;  // The block's size in bytes.
      for (int64_t i = 0; i < std::abs(*count); ++i) {
        if ((has_keys && !TakeSized()) || !Takes(item, depth)) return false;
      }
    }
    return false;
  }

  bool Takes(avro_schema_t schema, int depth) {
    // Values that take no bytes could otherwise go on for ever.
    if (depth > 10 * kMaxNesting || ++values_ > 10 * kMaxValues) return false;
    switch (avro_typeof(schema)) {
      case AVRO_NULL:
        return true;
      case AVRO_BOOLEAN:
        return !rest_.empty() && static_cast<unsigned char>(rest_.front()) <= 1 && TakeBytes(1);
      case AVRO_INT32:
        return TakeBetween(std::numeric_limits<int32_t>::min(), std::numeric_limits<int32_t>::max())
            .has_value();
      case AVRO_INT64:
        return TakeLong().has_value();
      case AVRO_FLOAT:
        return TakeBytes(4);
      case AVRO_DOUBLE:
        return TakeBytes(8);
      case AVRO_STRING:
      case AVRO_BYTES:
        return TakeSized();
      case AVRO_FIXED:
        return TakeBytes(avro_schema_fixed_size(schema));
      case AVRO_ENUM:
        return TakeBetween(0, avro_schema_enum_number_of_symbols(schema) - 1).has_value();
      case AVRO_ARRAY:
        return TakesBlocks(avro_schema_array_items(schema), false, depth + 1);
      case AVRO_MAP:
        return TakesBlocks(avro_schema_map_values(schema), true, depth + 1);
      case AVRO_UNION: {
        const std::optional<int64_t> branch = TakeBetween(0, AvroChildCount(schema) - 1);
        return branch && Takes(avro_schema_union_branch(schema, static_cast<int>(*branch)), depth + 1);
      }
      case AVRO_RECORD:
        for (int i = 0; i < AvroChildCount(schema); ++i) {
          if (!Takes(avro_schema_record_field_get_by_index(schema, i), depth + 1)) return false;
        }
        return true;
      default:
        return Takes(avro_schema_link_target(schema), depth + 1);
    }
  }

  std::string_view rest_;
  int64_t values_ = 0;
};

bool FitsAvroJson(avro_schema_t schema, const Value& value);

// A union's value is null, or a map from the branch's name to the value.
bool FitsAvroUnion(avro_schema_t schema, const Value& value) {
  for (int i = 0; i < AvroChildCount(schema); ++i) {
    avro_schema_t branch = avro_schema_union_branch(schema, i);
    if (is_avro_link(branch)) branch = avro_schema_link_target(branch);
    if (is_avro_null(branch) && value.IsNull()) return true;
    const char* space = is_avro_named_type(branch) ? avro_schema_namespace(branch) : nullptr;
    const std::string name =
        (space != nullptr ? std::string(space) + "." : "") + avro_schema_type_name(branch);
    if (value.entries().size() == 1 && value.entries().front().key == name)
      return FitsAvroJson(branch, value[name]);
  }
  return false;
}

// A default serves a reader with another schema; the encoding itself has every field.
bool FitsAvroRecord(avro_schema_t schema, const Value& value) {
  for (int i = 0; i < AvroChildCount(schema); ++i) {
    const Value* field = value.Find(avro_schema_record_field_name(schema, i));
    if (field == nullptr || !FitsAvroJson(avro_schema_record_field_get_by_index(schema, i), *field))
      return false;
  }
  return value.IsMap() && std::ssize(value.entries()) == AvroChildCount(schema);
}

bool FitsAvroJson(avro_schema_t schema, const Value& value) {
  const std::string bare = value.quoted() ? "" : value.text();
  int32_t narrow = 0;
  int64_t wide = 0;
  switch (avro_typeof(schema)) {
    case AVRO_NULL:
      return value.IsNull();
    case AVRO_BOOLEAN:
      return bare == "true" || bare == "false";
    case AVRO_INT32:
      return absl::SimpleAtoi(bare, &narrow);
    case AVRO_INT64:
      return absl::SimpleAtoi(bare, &wide);
    case AVRO_FLOAT:
    case AVRO_DOUBLE:
      return ParseNumber(bare).ok();
    case AVRO_STRING:
    case AVRO_BYTES:
      return value.quoted();
    case AVRO_FIXED:  // One code point a byte.
      return value.quoted() &&
             avro_schema_fixed_size(schema) ==
                 std::ranges::count_if(value.text(), [](char byte) { return (byte & 0xC0) != 0x80; });
    case AVRO_ENUM:
      return value.quoted() && avro_schema_enum_get_by_name(schema, value.text().c_str()) >= 0;
    case AVRO_ARRAY:
      return value.IsList() && std::ranges::all_of(value.items(), [schema](const Value& item) {
               return FitsAvroJson(avro_schema_array_items(schema), item);
             });
    case AVRO_MAP:
      return value.IsMap() && std::ranges::all_of(value.entries(), [schema](const Value::Entry& entry) {
               return FitsAvroJson(avro_schema_map_values(schema), entry.value);
             });
    case AVRO_UNION:
      return FitsAvroUnion(schema, value);
    case AVRO_RECORD:
      return FitsAvroRecord(schema, value);
    default:
      return FitsAvroJson(avro_schema_link_target(schema), value);
  }
}

// The library keeps its latest error in a global, unless it was built otherwise.
std::mutex avro_library_mutex;

class AvroSchema final : public MessageSchema {
 public:
  explicit AvroSchema(avro_schema_t schema) : schema_(schema) {}
  ~AvroSchema() override { avro_schema_decref(schema_); }

  bool Accepts(const std::string& body, config::Encoding encoding) const override {
    const std::scoped_lock lock(avro_library_mutex);
    if (encoding == config::Encoding::kBinary) return AvroBinaryWalk(body).IsExactly(schema_);
    Diagnostics errors;
    const std::vector<Value> values = ParseJsonDocuments(body, {}, nullptr, errors);
    return values.size() == 1 && FitsAvroJson(schema_, values.front());
  }

 private:
  avro_schema_t schema_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const MessageSchema>> CompileAvro(const std::string& definition) {
  Diagnostics errors;
  ParseJsonDocuments(definition, {}, nullptr, errors);
  if (!errors.empty()) {
    const Diagnostic& first = errors.all().front();
    return absl::InvalidArgumentError(fmt::format("not an Avro schema: line {}, column {}: {}",
                                                  first.position.line, first.position.column, first.message));
  }
  const std::scoped_lock lock(avro_library_mutex);
  avro_schema_t schema = nullptr;
  if (avro_schema_from_json_length(definition.data(), definition.size(), &schema) != 0) {
    return absl::InvalidArgumentError(std::string("not an Avro schema: ") + avro_strerror());
  }
  return std::make_shared<AvroSchema>(schema);
}

}  // namespace pubsim
