#include "scenarios/format/value.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <optional>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "fmt/core.h"

namespace pubsim {

// A large file has millions of these, and its time goes on their memory, so what few of them need is kept
// apart.
struct Value::Node {
  // Smaller maps are quicker to walk than to hash.
  static constexpr size_t kIndexedFrom = 24;

  struct Extras {
    std::string comment;
    absl::flat_hash_map<std::string, size_t> index;
  };

  std::vector<Value>& items() { return std::get<std::vector<Value>>(contents); }
  std::vector<Entry>& entries() { return std::get<std::vector<Entry>>(contents); }
  Extras& MakeExtras() { return extras ? *extras : *(extras = std::make_unique<Extras>()); }

  std::optional<size_t> PlaceOf(std::string_view key) const {
    const auto* all = std::get_if<std::vector<Entry>>(&contents);
    if (all == nullptr) return std::nullopt;
    if (all->size() >= kIndexedFrom) {
      const auto found = extras->index.find(absl::string_view(key.data(), key.size()));
      return found == extras->index.end() ? std::nullopt : std::optional(found->second);
    }
    const auto found = std::ranges::find(*all, key, &Entry::key);
    return found == all->end() ? std::nullopt : std::optional<size_t>(found - all->begin());
  }
  void IndexNewEntries() {
    if (entries().size() < kIndexedFrom) return;
    auto& index = MakeExtras().index;
    for (size_t i = index.size(); i < entries().size(); ++i) index.emplace(entries()[i].key, i);
  }

  std::variant<std::monostate, std::string, std::vector<Value>, std::vector<Entry>> contents;  // By Kind.
  bool quoted = false;
  Position position;
  std::unique_ptr<Extras> extras;
};

namespace {

const std::string& NoText() {
  static const std::string kEmpty;
  return kEmpty;
}

std::optional<size_t> PlaceOfItem(std::span<const Value> items, const std::string& step) {
  const auto named = std::ranges::find(items, step, [](const Value& item) { return item["name"].text(); });
  if (named != items.end() && !step.empty()) return named - items.begin();
  size_t place = 0;
  const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), place);
  if (error != std::errc() || end != step.data() + step.size() || place >= items.size()) return std::nullopt;
  return place;
}

absl::Status NoSuchItem(std::span<const Value> items, const std::string& step) {
  std::vector<std::string_view> names;
  for (const Value& item : items) names.push_back(item["name"].text());
  return absl::InvalidArgumentError(
      fmt::format("the list has no item {}{}; give an item's name, or its index from 0 (it has {})",
                  Quoted(step), DidYouMean(step, names), items.size()));
}

}  // namespace

const Value::Node& Value::node() const {
  static const Node kNothing;
  return node_ ? *node_ : kNothing;
}

Value::Node& Value::Unshared(Kind kind) {
  if (!node_) {
    node_ = std::make_shared<Node>();
  } else if (node_.use_count() > 1) {
    node_ = std::make_shared<Node>(
        Node{node_->contents, node_->quoted, node_->position,
             node_->extras ? std::make_unique<Node::Extras>(*node_->extras) : nullptr});
  }
  if (this->kind() == kind) return *node_;
  if (kind == Kind::kList) node_->contents.emplace<std::vector<Value>>();
  if (kind == Kind::kMap) node_->contents.emplace<std::vector<Entry>>();
  if (node_->extras) node_->extras->index.clear();
  node_->quoted = false;
  return *node_;
}

Value Value::Null(Position position) {
  Value value;
  value.Unshared(Kind::kNull).position = std::move(position);
  return value;
}

Value Value::Scalar(std::string text, Position position) {
  Value value = Null(std::move(position));
  value.node_->contents = std::move(text);
  return value;
}

Value Value::Text(std::string text, Position position) {
  Value value = Scalar(std::move(text), std::move(position));
  value.node_->quoted = true;
  return value;
}

Value Value::List(std::vector<Value> items, Position position) {
  Value value = Null(std::move(position));
  value.node_->contents = std::move(items);
  return value;
}

Value Value::Map(Position position) {
  Value value = Null(std::move(position));
  value.node_->contents.emplace<std::vector<Entry>>();
  return value;
}

Value Value::MapOf(std::initializer_list<std::pair<std::string_view, Value>> entries) {
  Value map = Map();
  for (const auto& [key, value] : entries) map.Set(key, value);
  return map;
}

Value::Kind Value::kind() const { return node_ ? static_cast<Kind>(node_->contents.index()) : Kind::kNull; }
const Position& Value::position() const { return node().position; }
const std::string& Value::text() const {
  return IsScalar() ? std::get<std::string>(node_->contents) : NoText();
}
bool Value::quoted() const { return node_ && node_->quoted; }
std::span<const Value> Value::items() const { return IsList() ? node_->items() : std::span<const Value>(); }
std::span<const Value::Entry> Value::entries() const {
  return IsMap() ? node_->entries() : std::span<const Entry>();
}
const std::string& Value::comment() const {
  return node_ && node_->extras ? node_->extras->comment : NoText();
}

Position Value::PositionAt(size_t offset) const {
  Position at = position();
  if (at.column > 0 && text().find('\n') == std::string::npos)
    at.column += static_cast<int>(offset) + (quoted() ? 1 : 0);
  return at;
}

const Value* Value::Find(std::string_view key) const {
  const std::optional<size_t> place = node().PlaceOf(key);
  return place ? &node_->entries()[*place].value : nullptr;
}

const Value* Value::FindPath(const Path& path) const {
  const Value* at = this;
  for (const std::string& step : path) {
    if (at->IsList()) {
      const std::optional<size_t> place = PlaceOfItem(at->items(), step);
      at = place ? &at->items()[*place] : nullptr;
    } else {
      at = at->Find(step);
    }
    if (at == nullptr) break;
  }
  return at;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value kAbsent;
  const Value* found = Find(key);
  return found != nullptr ? *found : kAbsent;
}

void Value::Append(Value item) { Unshared(Kind::kList).items().push_back(std::move(item)); }

void Value::Set(std::string_view key, Value value, Position key_position) {
  Node& map = Unshared(Kind::kMap);
  if (const std::optional<size_t> place = map.PlaceOf(key)) {
    map.entries()[*place].value = std::move(value);
    if (key_position.file) map.entries()[*place].position = std::move(key_position);
    return;
  }
  if (!key_position.file) key_position = value.position();
  if (map.entries().empty()) map.entries().reserve(4);  // Growing one by one costs more than the room.
  map.entries().push_back({std::string(key), std::move(value), std::move(key_position)});
  map.IndexNewEntries();
}

void Value::Remove(std::string_view key) {
  const std::optional<size_t> place = node().PlaceOf(key);
  if (!place) return;
  Node& map = Unshared(Kind::kMap);
  map.entries().erase(map.entries().begin() + static_cast<ptrdiff_t>(*place));
  if (map.extras) map.extras->index.clear();
  map.IndexNewEntries();
}

absl::Status Value::SetPath(const Path& path, Value value) {
  Value edited = *this;
  Value* at = &edited;
  for (const std::string& step : path) {
    if (at->IsList()) {
      const std::optional<size_t> place = PlaceOfItem(at->items(), step);
      if (!place) return NoSuchItem(at->items(), step);
      at = &at->Unshared(Kind::kList).items()[*place];
    } else {
      if (at->Find(step) == nullptr) at->Set(step, Null(value.position()));
      Node& map = at->Unshared(Kind::kMap);
      at = &map.entries()[*map.PlaceOf(step)].value;
    }
  }
  *at = std::move(value);
  *this = std::move(edited);
  return absl::OkStatus();
}

void Value::RemovePath(const Path& path) {
  if (path.empty() || FindPath(path) == nullptr) return;
  const Path outer(path.begin(), path.end() - 1);
  Value parent = *FindPath(outer);
  if (parent.IsList()) {
    std::vector<Value>& items = parent.Unshared(Kind::kList).items();
    items.erase(items.begin() + static_cast<ptrdiff_t>(*PlaceOfItem(items, path.back())));
  } else {
    parent.Remove(path.back());
  }
  SetPath(outer, std::move(parent)).IgnoreError();  // The path was just found.
}

Value Value::WithComment(std::string comment) const {
  Value commented = *this;
  commented.Unshared(kind()).MakeExtras().comment = std::move(comment);
  return commented;
}

bool Value::operator==(const Value& other) const {
  if (node_ == other.node_) return true;
  return kind() == other.kind() && text() == other.text() && std::ranges::equal(items(), other.items()) &&
         entries().size() == other.entries().size() &&
         std::ranges::all_of(entries(), [&other](const Entry& entry) {
           const Value* match = other.Find(entry.key);
           return match != nullptr && *match == entry.value;
         });
}

}  // namespace pubsim
