#include "scenarios/import/importer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "fmt/core.h"
#include "scenarios/format/yaml.h"
#include "scenarios/import/redaction.h"
#include "tests/support/audited_run.h"
#include "tests/support/scenario_text.h"
#include "tests/support/temp_folder.h"

namespace pubsim::importing {
namespace {

using config::Permission;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::string Fixture(const std::string& name) {
  return OrThrow(ReadImportSource(PUBSIM_SOURCE_DIR "/tests/scenarios/import/fixtures/" + name)).text;
}

absl::StatusOr<ImportedScenario> TryImport(const std::vector<std::string>& texts) {
  std::vector<ImportSource> sources;
  sources.reserve(texts.size());
  for (const std::string& text : texts) sources.push_back({fmt::format("file{}", sources.size() + 1), text});
  return ImportScenario(sources);
}

std::string ErrorOf(const std::vector<std::string>& texts) {
  const absl::Status status = TryImport(texts).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
  return std::string(status.message());
}

// What a user gets by loading the text that was written.
struct Imported : ImportedScenario {
  explicit Imported(const std::vector<std::string>& texts)
      : ImportedScenario(OrThrow(TryImport(texts))), config(LoadYaml(yaml).config) {}

  template <class Entity>
  static const Entity& Named(const std::vector<Entity>& entities, const std::string& name) {
    return entities.at(static_cast<size_t>(config::IndexOf(entities, name)));
  }
  const config::Subscription& Subscription(const std::string& name) const {
    return Named(config.subscriptions, name);
  }
  const config::Topic& Topic(const std::string& name) const { return Named(config.topics, name); }
  const config::Consumer& Consumer(const std::string& name) const { return Named(config.consumers, name); }

  config::Scenario config;
};

template <class Entity>
std::vector<std::string> NamesOf(const std::vector<Entity>& entities) {
  std::vector<std::string> names;
  names.reserve(entities.size());
  for (const Entity& entity : entities) names.push_back(entity.name);
  return names;
}

auto WarnsOf(const std::string& subject, const std::string& text) {
  return Contains(AllOf(HasSubstr(subject), HasSubstr(text)));
}

TEST(ImportPlan, FollowsReferencesThroughModulesVariablesAndForEach) {
  const Imported plan({Fixture("plan.json")});
  EXPECT_THAT(NamesOf(plan.config.subscriptions),
              ElementsAre("archive-refunds", "audit", "billing", "legacy", "search", "triage"));
  EXPECT_EQ(plan.Subscription("audit").topic, "shop-refunds");
  EXPECT_EQ(plan.Subscription("search").topic, "shop-orders");
  EXPECT_EQ(plan.Subscription("archive-refunds").topic, "shop-refunds");
  EXPECT_EQ(plan.Subscription("billing").topic, "shop-orders");
  EXPECT_EQ(plan.Subscription("billing").dead_letter_policy->dead_letter_topic, "billing-dead");
  EXPECT_EQ(plan.Subscription("triage").topic, "billing-dead");
  EXPECT_THAT(plan.warnings, WarnsOf("audit", "matched by its key"));
}

TEST(ImportPlan, GivesWhatTheServerFillsInItsDefault) {  // IMP-3, IMP-6, LEASE-1.
  const Imported plan({Fixture("plan.json")});
  const config::Subscription& audit = plan.Subscription("audit");
  EXPECT_EQ(audit.ack_deadline, 10 * kSecond);
  EXPECT_EQ(audit.expiration_ttl, 31 * kDay);
  EXPECT_EQ(audit.retry_policy->minimum_backoff, 2'500 * kMillisecond);
  EXPECT_EQ(audit.retry_policy->maximum_backoff, 600 * kSecond);
  EXPECT_EQ(plan.Subscription("search").expiration_ttl, kNever);
  EXPECT_EQ(plan.Subscription("archive-refunds").ack_deadline, 60 * kSecond);
  EXPECT_THAT(plan.warnings, Not(WarnsOf("audit", "left out")));
}

TEST(ImportPlan, SaysWhatStaysUnknown) {
  const Imported plan({Fixture("plan.json")});
  EXPECT_EQ(plan.Subscription("legacy").topic, "legacy-topic");
  EXPECT_TRUE(plan.Subscription("legacy").push_config);
  EXPECT_THAT(plan.warnings, WarnsOf("legacy", "`topic` is not known until apply"));
  EXPECT_THAT(plan.warnings, WarnsOf("legacy", "from its address"));
  EXPECT_THAT(plan.warnings, WarnsOf("archive-refunds", "`filter` is not known until apply"));
  EXPECT_THAT(plan.yaml, AllOf(HasSubstr("labels (1)"), HasSubstr("google_service_account (1)")));
}

TEST(ImportPlan, DoesNotTakeAKeyItCannotSeeForTheSubscriptionsOwnTopic) {
  // dead_letter_topic = google_pubsub_topic.all["${each.key}-dead"].id
  const Imported plan({R"({"format_version": "1.2", "planned_values": {"root_module": {"resources": [
      {"type": "google_pubsub_topic", "name": "all", "index": "jobs", "values": {"name": "jobs"}},
      {"type": "google_pubsub_topic", "name": "all", "index": "jobs-dead", "values": {"name": "failed-jobs"}},
      {"type": "google_pubsub_subscription", "name": "all", "index": "jobs",
       "values": {"name": "work", "topic": "jobs", "dead_letter_policy": [{}]}}]}},
    "resource_changes": [{"type": "google_pubsub_subscription", "name": "all", "index": "jobs",
       "change": {"after_unknown": {"dead_letter_policy": [{"dead_letter_topic": true}]}}}],
    "configuration": {"root_module": {"resources": [{"type": "google_pubsub_subscription", "name": "all",
       "expressions": {"dead_letter_policy": [{"dead_letter_topic":
           {"references": ["google_pubsub_topic.all", "each.key"]}}]}}]}}})"});
  EXPECT_EQ(plan.Subscription("work").dead_letter_policy->dead_letter_topic, "work-dead");
  EXPECT_THAT(plan.warnings, WarnsOf("work", "`dead_letter_topic` is not known until apply"));
}

TEST(ImportPlan, SeesThatAGrantToAWorkersAccountIsNotTheServiceAgents) {  // DLQ-4.
  EXPECT_THAT(Imported({Fixture("plan.json")}).Subscription("billing").missing_permissions,
              ElementsAre(Permission::kDeadLetterSubscriber));
}

TEST(ImportState, ReadsARawStateFile) {
  const Imported state({Fixture("terraform.tfstate")});
  EXPECT_THAT(NamesOf(state.config.subscriptions), ElementsAre("closed-hook", "open-hook"));
  const config::Subscription& hook = state.Subscription("open-hook");
  EXPECT_EQ(hook.retry_policy->minimum_backoff, 10 * kSecond);  // RETRY-2.
  EXPECT_EQ(hook.dead_letter_policy->dead_letter_topic, "partner");
  EXPECT_EQ(hook.dead_letter_policy->max_delivery_attempts, 5);
  EXPECT_THAT(hook.missing_permissions, ElementsAre(Permission::kDeadLetterPublisher));
  EXPECT_EQ(state.Consumer("open-hook").client, config::Client::kHttp);
  EXPECT_EQ(state.Topic("orders").schema_settings->encoding, config::Encoding::kBinary);
  EXPECT_THAT(state.config.schemas.at(0).definition, HasSubstr("\"name\": \"Order\""));
  EXPECT_THAT(NamesOf(state.config.cluster.regions), ElementsAre("europe-west4"));
}

TEST(ImportState, LetsNoSecretOut) {
  for (const char* file : {"terraform.tfstate", "kubernetes.yaml"}) {
    const Imported imported({Fixture(file)});
    EXPECT_THAT(imported.yaml, Not(HasSubstr("SECRET")));
    EXPECT_THAT(imported.warnings, Not(Contains(HasSubstr("SECRET"))));
  }
  const Imported state({Fixture("terraform.tfstate")});
  EXPECT_EQ(state.Subscription("open-hook").push_config->push_endpoint,
            "https://hooks.example.com/pubsub/push/redacted");
  EXPECT_TRUE(state.Subscription("closed-hook").push_config);
  EXPECT_THAT(state.warnings, WarnsOf("closed-hook", "`filter` is marked sensitive"));
  EXPECT_THAT(ErrorOf({R"({"lineage": "SECRET-unclosed)"}), Not(HasSubstr("SECRET")));
}

TEST(ImportState, RedactsUrls) {
  EXPECT_EQ(RedactUrl("https://example.com:8443/_ah/push-handlers/"),
            "https://example.com:8443/_ah/push-handlers/");
  EXPECT_EQ(RedactUrl("https://example.com?token=a@b"), "https://example.com");
  EXPECT_EQ(RedactUrl("https://example.com/push#key"), "https://example.com/push");
  EXPECT_EQ(RedactUrl("https://example.com/push;key=1"), "https://example.com/redacted");
  EXPECT_EQ(RedactUrl("https://example.com/swordfish/push"), "https://example.com/redacted");
  EXPECT_EQ(RedactUrl("https://token@example.com/push"), "https://example.com/push");
  EXPECT_EQ(RedactUrl("https://user:123/45@example.com/push"), "https://redacted.invalid");
  EXPECT_EQ(RedactUrl("billing-service"), "billing-service");
}

TEST(ImportGcloud, CarriesEverySetting) {
  const Imported listed({Fixture("gcloud.yaml")});
  const config::Subscription& billing = listed.Subscription("billing");
  EXPECT_TRUE(billing.IsPull());  // IMP-1.
  EXPECT_EQ(billing.ack_deadline, kMinute);
  EXPECT_EQ(billing.message_retention_duration, kDay);
  EXPECT_EQ(billing.expiration_ttl, kNever);
  EXPECT_TRUE(billing.retain_acked_messages && billing.enable_message_ordering);
  EXPECT_EQ(billing.filter->text, R"(attributes.tier = "gold")");
  EXPECT_EQ(billing.retry_policy->minimum_backoff, 0);
  EXPECT_EQ(billing.retry_policy->maximum_backoff, 2 * kMinute);
  EXPECT_EQ(billing.dead_letter_policy->max_delivery_attempts, 10);
  EXPECT_EQ(listed.Topic("orders").message_retention_duration, 2 * kDay);
  EXPECT_EQ(listed.Subscription("archive").cloud_storage_config->max_bytes, 5'000'000);  // IMP-2.
  EXPECT_TRUE(listed.Subscription("warehouse").bigquery_config->write_metadata);
  EXPECT_THAT(NamesOf(listed.config.consumers), ElementsAre("billing", "orphan"));
  EXPECT_THAT(NamesOf(listed.config.publishers), ElementsAre("orders"));
  EXPECT_THAT(listed.warnings, WarnsOf("warehouse", "'message_transforms' is not modelled"));
  EXPECT_THAT(listed.warnings, WarnsOf("archive", "PERMISSION_DENIED"));
  EXPECT_THAT(listed.warnings, WarnsOf("orphan", "has been deleted"));
}

TEST(ImportGcloud, ReadsEachWrappingOfTheSameResources) {
  const std::string one = R"({"name": "projects/p/subscriptions/one", "topic": "projects/p/topics/all"})";
  const std::string two = R"({"name": "projects/p/subscriptions/two", "topic": "projects/p/topics/all"})";
  const std::string expected = Imported({"[" + one + "," + two + "]"}).yaml;
  EXPECT_EQ(Imported({R"({"subscriptions": [)" + two + "," + one + "]}"}).yaml, expected);
  EXPECT_EQ(Imported({one + "\n" + two + "\n"}).yaml, expected);
  const std::string asset = "assetType: pubsub.googleapis.com/Subscription\nresource:\n  data: ";
  EXPECT_EQ(Imported({asset + one + "\n---\n" + asset + two + "\n"}).yaml, expected);
  EXPECT_THAT(Imported({R"({"nextPageToken": "x", "subscriptions": [)" + one + "]}"}).warnings,
              WarnsOf("file1", "one page"));
}

TEST(ImportGcloud, ReadsFilesAsWindowsSavesThem) {
  const TempFolder folder;
  for (const char* file : {"gcloud.yaml", "plan.json"}) {
    const std::string crlf = absl::StrReplaceAll(Fixture(file), {{"\n", "\r\n"}});
    std::string utf16 = "\xFF\xFE";
    for (const char letter : crlf) utf16 += {letter, '\0'};
    for (const std::string& bytes : {"\xEF\xBB\xBF" + crlf, utf16}) {
      EXPECT_EQ(Imported({OrThrow(ReadImportSource(folder.Write(file, bytes))).text}).yaml,
                Imported({Fixture(file)}).yaml);
    }
  }
}

std::string PolicyGiving(const std::vector<std::string>& roles) {
  std::string policy = "etag: AA\nbindings:\n";
  for (const std::string& role : roles) {
    policy +=
        "- {members: ['serviceAccount:service-1@gcp-sa-pubsub.iam.gserviceaccount.com'], role: " + role +
        "}\n";
  }
  return policy;
}

TEST(ImportPolicies, MarkOnlyWhatTheyShowToBeMissing) {  // DLQ-4, IMP-7.
  const std::string subscriptions = Fixture("gcloud.yaml");
  const Imported without({subscriptions});
  EXPECT_THAT(without.Subscription("billing").missing_permissions, IsEmpty());
  EXPECT_THAT(without.warnings, WarnsOf("dead-lettering", "assumed granted"));

  const Imported whole({subscriptions, PolicyGiving({"roles/pubsub.serviceAgent", "roles/pubsub.editor"})});
  EXPECT_THAT(whole.Subscription("billing").missing_permissions, IsEmpty());
  EXPECT_THAT(whole.warnings, Not(WarnsOf("billing", "granted")));

  const Imported half({PolicyGiving({"roles/pubsub.subscriber"}), subscriptions});
  EXPECT_THAT(half.Subscription("billing").missing_permissions,
              ElementsAre(Permission::kDeadLetterPublisher));
  EXPECT_THAT(half.warnings, WarnsOf("billing", "does not say which resource"));

  const Imported custom(
      {subscriptions, PolicyGiving({"roles/pubsub.serviceAgent", "projects/shop/roles/own"})});
  EXPECT_THAT(custom.Subscription("billing").missing_permissions, IsEmpty());
  EXPECT_THAT(custom.warnings, WarnsOf("billing", "custom"));
}

TEST(ImportPolicies, FindAPushWithoutItsTokenRole) {  // PUSH-11.
  const std::string push = R"({"name": "projects/p/subscriptions/hook", "topic": "projects/p/topics/all",
      "pushConfig": {"pushEndpoint": "https://example.com", "oidcToken": {"serviceAccountEmail": "a@example.com"}}})";
  const auto missing_with = [&push](const std::string& role) {
    return Imported({push, PolicyGiving({role})}).Subscription("hook").missing_permissions;
  };
  EXPECT_THAT(missing_with("roles/pubsub.serviceAgent"), IsEmpty());
  EXPECT_THAT(missing_with("roles/storage.admin"), ElementsAre(Permission::kTokenCreator));
}

TEST(ImportKubernetes, ResolvesObjectsToTheirResources) {
  const config::Subscription render = Imported({Fixture("kubernetes.yaml")}).Subscription("render");
  EXPECT_EQ(render.topic, "uploads");
  EXPECT_EQ(render.ack_deadline, 90 * kSecond);
  EXPECT_EQ(render.dead_letter_policy->dead_letter_topic, "uploads-dead");
  EXPECT_THAT(render.missing_permissions, ElementsAre(Permission::kDeadLetterPublisher));
}

TEST(ImportKubernetes, ReadsAHorizontalPodAutoscaler) {
  const Imported objects({Fixture("kubernetes.yaml")});
  const config::Autoscale autoscale = *objects.Consumer("render").autoscale;
  EXPECT_EQ(autoscale.min, 2);
  EXPECT_EQ(autoscale.max, 30);
  EXPECT_EQ(autoscale.backlog_per_replica, 2.5);
  EXPECT_EQ(autoscale.scale_down_after, 10 * kMinute);
  EXPECT_EQ(autoscale.scale_up.select, config::ScalingRules::Select::kMin);
  ASSERT_EQ(autoscale.scale_up.policies.size(), 2U);
  EXPECT_EQ(autoscale.scale_up.policies[1].kind, config::ScalingPolicy::Kind::kPods);
  EXPECT_EQ(autoscale.scale_up.policies[1].value, 3);
  EXPECT_EQ(autoscale.scale_up.policies[1].period, 2 * kMinute);
  EXPECT_THAT(objects.warnings, WarnsOf("consumers.render", "has 2 metrics"));
}

TEST(ImportKubernetes, ReadsKedaWithItsDefaults) {
  const Imported objects({Fixture("kubernetes.yaml")});
  EXPECT_THAT(objects.warnings, WarnsOf("thumbnails-ENV", "timeHorizon"));
  const config::Autoscale autoscale = *objects.Consumer("thumbnails-ENV").autoscale;
  EXPECT_EQ(autoscale.min, 0);
  EXPECT_EQ(autoscale.max, 100);
  EXPECT_EQ(autoscale.interval, 30 * kSecond);
  EXPECT_EQ(autoscale.backlog_per_replica, 4);
  EXPECT_THAT(objects.warnings, WarnsOf("thumbnails-ENV", "after 45s idle"));
  EXPECT_THAT(objects.warnings, WarnsOf("thumbnails-ENV", "Renamed from 'thumbnails-${ENV}'"));
}

TEST(ImportKubernetes, DoesNotPassOffATotalAsABacklogPerReplica) {
  const std::string older = R"(
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata: {name: workers}
spec:
  maxReplicas: 5
  metrics:
  - type: External
    external:
      metricName: pubsub.googleapis.com|subscription|num_undelivered_messages
      metricSelector: {matchLabels: {resource.labels.subscription_id: work}}
      )";
  EXPECT_EQ(Imported({older + "targetAverageValue: 2k"}).Consumer("work").autoscale->backlog_per_replica,
            2'000);
  const Imported total({older + "targetValue: 2k"});
  EXPECT_FALSE(total.Consumer("work").autoscale);
  EXPECT_THAT(total.warnings, WarnsOf("consumers.work", "not modelled"));
}

TEST(ImportMerge, KeepsProjectsApart) {
  const Imported both({"{name: projects/prod/subscriptions/work, topic: projects/prod/topics/jobs}",
                       "{name: projects/test/subscriptions/work, topic: projects/test/topics/jobs}"});
  EXPECT_EQ(both.Subscription("prod.work").topic, "prod.jobs");
  EXPECT_EQ(both.Subscription("test.work").topic, "test.jobs");
}

TEST(ImportMerge, TakesTheLaterDescriptionAndSaysWhereTheyDiffer) {
  const std::string plain = "{name: work, topic: jobs}";
  const std::string described = "{name: projects/p/subscriptions/work, topic: projects/p/topics/jobs, ";
  EXPECT_THAT(Imported({plain, described + "ackDeadlineSeconds: 10}"}).warnings,
              Not(Contains(HasSubstr("differ"))));
  const Imported changed({plain, described + "ackDeadlineSeconds: 20}"});
  ASSERT_EQ(changed.config.subscriptions.size(), 1U);
  EXPECT_EQ(changed.Subscription("work").ack_deadline, 20 * kSecond);
  EXPECT_THAT(changed.warnings, WarnsOf("work", "differ on ack_deadline"));
}

TEST(ImportMerge, ReportsADeadLetterLoop) {
  const Imported loop({"{name: work, topic: jobs, deadLetterPolicy: {deadLetterTopic: jobs}}"});
  EXPECT_THAT(loop.warnings, WarnsOf("work", "loop"));
  EXPECT_THAT(NamesOf(loop.config.publishers), ElementsAre("jobs"));
}

TEST(ImportOutput, Runs) {
  const Imported all({Fixture("plan.json"), Fixture("terraform.tfstate"), Fixture("kubernetes.yaml")});
  for (const char* subscription : {"audit", "open-hook", "render", "thumbnails-ENV"}) {
    EXPECT_GT(Observe(all.config, fmt::format("{}.acked", subscription)), 400) << subscription;
  }
}

TEST(ImportOutput, KeepsItsPlaceholdersUntilAnExtendingFileReplacesThem) {
  const TempFolder folder;
  folder.Write("base.yaml", Imported({"{name: work, topic: jobs}"}).yaml);
  const auto placeholders_under = [&folder](const std::string& text) {
    return OrThrow(Load(OrThrow(Document::FromFile(folder.Write("own.yaml", "extends: base.yaml\n" + text)))))
        .placeholders.size();
  };
  const std::string traffic = "publishers: {jobs: {rate: 50/s}}\n";
  EXPECT_EQ(placeholders_under(""), 2U);
  EXPECT_EQ(placeholders_under(traffic), 1U);
  EXPECT_EQ(placeholders_under(traffic + "consumers: {work: {client: go, replicas: 2, handler: {time: 1s}}}"),
            0U);
}

TEST(ImportErrors, NameTheCauseAndThePlace) {
  EXPECT_THAT(ErrorOf({"name: work\ntopic: jobs\nackDeadlineSeconds: 5\n"}), HasSubstr("file1:3:"));
  EXPECT_THAT(
      ErrorOf(
          {"{\"name\": \"work\",\n \"topic\": \"jobs\",\n \"retryPolicy\": {\"minimumBackoff\": \"soon\"}}"}),
      HasSubstr("file1:3:"));
  EXPECT_THAT(ErrorOf({"{\"topics\": [\n{\"name\": \"a\" \"b\"}]}"}),
              AllOf(HasSubstr("file1:2:"), HasSubstr("JSON")));
  EXPECT_THAT(ErrorOf({R"({"topics": [{"name": )"}), HasSubstr("cut short"));
  EXPECT_THAT(ErrorOf({R"({"name": "work", "name": "rest"})"}), HasSubstr("twice"));
  EXPECT_THAT(ErrorOf({R"({"format_version": "2.0"})"}), HasSubstr("format_version"));  // IMP-4.
  EXPECT_THAT(ErrorOf({R"({"version": 3, "lineage": ""})"}), HasSubstr("terraform show -json"));
  EXPECT_THAT(ErrorOf({R"({"@module": "terraform.ui"})"}), HasSubstr("not the plan"));
  EXPECT_THAT(ErrorOf({R"({"error": {"status": "NOT_FOUND"}})"}), HasSubstr("NOT_FOUND"));
  EXPECT_THAT(ErrorOf({R"({"timeSeries": []})"}), HasSubstr("rate: {file: PATH}"));
  EXPECT_THAT(ErrorOf({"topics: {jobs: {}}"}), HasSubstr("a scenario already"));
  EXPECT_THAT(ErrorOf({"name: projects/p/subscriptions/work"}), HasSubstr("names no topic"));
  EXPECT_THAT(ErrorOf({"{name: work, topic: jobs}", "colour: blue"}), HasSubstr("file2:1:1"));
  EXPECT_THAT(ErrorOf({PolicyGiving({"roles/owner"})}), HasSubstr("together with the subscriptions"));
  EXPECT_THAT(ErrorOf({""}), HasSubstr("empty"));
  EXPECT_THAT(ErrorOf({std::string(kMaxNesting + 1, '[')}), HasSubstr("nested"));
}

TEST(ImportErrors, BadJsonGetsAReasonThatQuotesNothing) {
  EXPECT_EQ(ErrorOf({"{\"a\": [1,\n]}"}), "file1:2:1: not valid JSON: remove the comma before this bracket");
  EXPECT_THAT(ErrorOf({R"({"a": 1,})"}), HasSubstr("remove the comma"));
  EXPECT_THAT(ErrorOf({R"({"a": 1 "b": 2})"}), HasSubstr("unexpected string literal; expected '}'"));
  EXPECT_THAT(ErrorOf({"{\"a\": 1 // one\n}"}), HasSubstr("comments"));
  EXPECT_THAT(ErrorOf({R"({"a": 1e999})"}), HasSubstr("too large"));
  EXPECT_THAT(ErrorOf({R"({"a": "hunter2\x"})"}), AllOf(HasSubstr("backslash"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(ErrorOf({R"({"a": "hunter2)"}), HasSubstr("cut short"));
  EXPECT_THAT(ErrorOf({"[command]/usr/bin/terraform show -json\n{\"format_version\": \"1.0\"}\n"}),
              HasSubstr("JSON starts on line 2"));
}

TEST(ImportErrors, GiveTheCommandForTerraformsOwnFiles) {
  const TempFolder folder;
  for (const auto& file : {folder.Write("main.tf", "resource {}"), folder.Write("tfplan", "PK\3\4\xFF")}) {
    EXPECT_THAT(std::string(ReadImportSource(file).status().message()), HasSubstr("terraform show -json"));
  }
}

}  // namespace
}  // namespace pubsim::importing
