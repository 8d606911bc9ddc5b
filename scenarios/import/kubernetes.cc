#include "scenarios/import/kubernetes.h"

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "fmt/core.h"
#include "scenarios/import/autoscalers.h"
#include "scenarios/import/permissions.h"

namespace pubsim::importing {
namespace {

constexpr std::string_view kProjectAnnotation = "cnrm.cloud.google.com/project-id";

std::optional<ResourceKind> ConfigConnectorKind(const Value& object) {
  const std::string& kind = object["kind"].text();
  if (kind == "PubSubTopic") return ResourceKind::kTopic;
  if (kind == "PubSubSubscription") return ResourceKind::kSubscription;
  if (kind == "PubSubSchema") return ResourceKind::kSchema;
  return std::nullopt;
}

const std::string& NamespaceOf(const Value& object) { return object["metadata"]["namespace"].text(); }

class ConfigConnectorReader {
 public:
  explicit ConfigConnectorReader(Inventory& inventory) : inventory_(inventory) {
    for (const Value& object : inventory.kubernetes_objects) {
      objects_[KeyOf(object["kind"].text(), NamespaceOf(object), object["metadata"]["name"].text())] =
          &object;
      if (ConfigConnectorKind(object) && !NamespaceOf(object).empty())
        namespaces_.insert(NamespaceOf(object));
    }
  }

  // False if the object is of another kind.
  bool Read(const Value& object) {
    const std::string& kind = object["kind"].text();
    if (kind == "IAMPolicyMember" || kind == "IAMPolicy" || kind == "IAMPartialPolicy")
      return ReadIam(object);
    const std::optional<ResourceKind> resource_kind = ConfigConnectorKind(object);
    if (!resource_kind) return false;
    Value spec = object["spec"];
    spec.Remove("resource_id");
    spec.Remove("project_ref");
    const ResourceId id = IdOf(object);
    if (id.name.empty()) inventory_.errors.Add(object.position(), "metadata.name", "is missing");
    inventory_.resources.push_back(
        {*resource_kind, id, WithPlainReferences(object, spec), object.position()});
    return true;
  }

 private:
  static std::string KeyOf(std::string_view kind, std::string_view space, std::string_view name) {
    return fmt::format("{}/{}/{}", kind, space, name);
  }

  const Value* FindObject(std::string_view kind, std::string_view space, std::string_view name) const {
    // An object without a namespace goes to whichever one it is applied in.
    for (const std::string& key : {KeyOf(kind, space, name), KeyOf(kind, "", name)}) {
      if (const auto found = objects_.find(key); found != objects_.end()) return found->second;
    }
    return nullptr;
  }

  // A namespace's project is in its annotation, which is seldom among the files. Failing that, its name is
  // used only where resources must be told apart.
  std::string ProjectOfNamespace(const std::string& space) const {
    if (const Value* object = FindObject("Namespace", "", space)) {
      const std::string& project = (*object)["metadata"]["annotations"][kProjectAnnotation].text();
      if (!project.empty()) return project;
    }
    return namespaces_.size() > 1 ? space : "";
  }

  ResourceId IdOf(const Value& object) const {
    const Value& spec = object["spec"];
    std::string project = ResourceId::Parse(spec["project_ref"]["external"].text()).name;
    if (project.empty()) project = object["metadata"]["annotations"][kProjectAnnotation].text();
    if (project.empty()) project = ProjectOfNamespace(NamespaceOf(object));
    const Value& name = spec["resource_id"].IsScalar() ? spec["resource_id"] : object["metadata"]["name"];
    return ResourceId::Parse(name.text(), project);
  }

  // `external` is Google's name for the resource; `name` is that of its Kubernetes object.
  ResourceId Resolve(const Value& from, const Value& reference, std::string_view kind) const {
    if (reference["external"].IsScalar()) return ResourceId::Parse(reference["external"].text());
    const std::string& space =
        reference["namespace"].IsScalar() ? reference["namespace"].text() : NamespaceOf(from);
    const Value* object = FindObject(kind, space, reference["name"].text());
    return object != nullptr ? IdOf(*object) : ResourceId::Parse(reference["name"].text());
  }

  // Turns `topic_ref: {name: ...}` into `topic: PATH`, and likewise for the others.
  Value WithPlainReferences(const Value& object, const Value& block) const {
    if (!block.IsMap()) return block;
    Value plain = Value::Map(block.position());
    for (const auto& [key, value, position] : block.entries()) {
      if (!key.ends_with("_ref")) {
        plain.Set(key, WithPlainReferences(object, value), position);
        continue;
      }
      const std::string field = key.substr(0, key.size() - std::string_view("_ref").size());
      std::string_view kind;
      if (field.ends_with("topic")) kind = "PubSubTopic";
      if (field == "schema") kind = "PubSubSchema";
      const ResourceId id = Resolve(object, value, kind);
      if (!id.name.empty()) plain.Set(field, Value::Text(kind.empty() ? id.name : id.ToPath(), position));
    }
    return plain;
  }

  bool ReadIam(const Value& object) {
    const Value& spec = object["spec"];
    const Value& reference = spec["resource_ref"];
    const std::string& kind = reference["kind"].text();
    const std::optional<Grant::Target> target = GrantTargetOf(kind);
    if (!target) return false;
    Grant where{*target, Resolve(object, reference, kind)};
    if (kind == "Project" && reference["external"].IsScalar())
      where.id = ResourceId::Parse("", where.id.name);
    // Such an object's name is not the account's address.
    if (*target == Grant::Target::kServiceAccount && !reference["external"].IsScalar()) where.id = {};
    if (object["kind"].text() == "IAMPolicy") {
      ReadPolicy(spec, where, inventory_);
    } else if (object["kind"].text() == "IAMPolicyMember") {
      ReadMember(spec, spec, where);
    } else {
      for (const Value& binding : ItemsOf(spec["bindings"])) {
        for (const Value& member : ItemsOf(binding["members"])) ReadMember(binding, member, where);
      }
    }
    return true;
  }

  void ReadMember(const Value& binding, const Value& member, const Grant& where) {
    // A ServiceIdentity may be Pub/Sub's.
    const bool open = member["member_from"]["service_identity_ref"].IsMap();
    ReadBinding(Value::MapOf({{"role", binding["role"]},
                              {"condition", binding["condition"]},
                              {"member", open ? Withheld("is a service's identity") : member["member"]}}),
                where, inventory_);
  }

  Inventory& inventory_;
  absl::flat_hash_map<std::string, const Value*> objects_;
  std::set<std::string> namespaces_;
};

}  // namespace

bool IsKubernetesObject(const Value& document) {
  return document["kind"].IsScalar() && (document["apiVersion"].IsScalar() || document["spec"].IsMap());
}

void CollectKubernetesObjects(const Value& document, Inventory& inventory) {
  if (document["kind"].text().ends_with("List")) {
    for (const Value& item : document["items"].items()) CollectKubernetesObjects(item, inventory);
  } else {
    // The rest, such as `status` and `managedFields`, is most of what kubectl prints.
    Value metadata;
    for (const Value& given : ItemsOf(document["metadata"])) {
      for (const char* key : {"name", "namespace", "annotations"}) metadata.Set(key, given[key]);
    }
    Value object = Value::Map(document.position());
    object.Set("kind", document["kind"]);
    object.Set("metadata", std::move(metadata));
    object.Set("spec", document["spec"]);
    inventory.kubernetes_objects.push_back(Normalize(object));
  }
}

void ReadKubernetesObjects(Inventory& inventory) {
  ConfigConnectorReader config_connector(inventory);
  for (const Value& object : inventory.kubernetes_objects) {
    if (!config_connector.Read(object) && !ReadAutoscaler(object, inventory)) {
      ++inventory.other_resources[object["kind"].text()];
    }
  }
}

}  // namespace pubsim::importing
