"""The OpenMetrics file in promtool, and alert rules run on it."""

import re

from workspace import BUILD, SOURCE, Workspace, main

PREFIX = "pubsub_googleapis_com:"


class MetricsTest(Workspace):
    def samples(self, name: str, labels: str = "") -> dict[int, float]:
        lines = re.findall(
            rf"(?m)^{PREFIX}{name}\{{.*{re.escape(labels)}.*\}} (\S+) (\d+)$", self.read("run.om")
        )
        return {int(time): float(value) for value, time in lines}

    def alerts(self, *arguments: str, status: int = 0) -> str:
        done = self.call(BUILD / "pubsim-alerts", "run.om", *arguments, status=status)
        return done.stdout + done.stderr

    def test_promtool_takes_every_sample(self) -> None:
        self.run_slowdown("--openmetrics", "run.om", "--project", 'a "b"\n\\c')
        listing = self.call(
            "promtool", "tsdb", "create-blocks-from", "openmetrics", "run.om", "blocks"
        ).stdout
        taken = int(listing.splitlines()[1].split()[4])
        self.assertEqual(taken, sum(line.startswith(PREFIX) for line in self.read("run.om").splitlines()))

    def test_samples_agree_with_the_run(self) -> None:
        billing = self.run_slowdown("--openmetrics", "run.om")["subscriptions"]["billing"]
        backlog = self.samples("subscription_num_undelivered_messages", 'subscription_id="billing"')
        self.assertEqual(list(backlog), list(range(60, 901, 60)))
        self.assertAlmostEqual(backlog[420], 8 * 300, delta=5)
        self.assertEqual(
            self.samples("subscription_num_unacked_messages_by_region", '"us-central1"'), backlog
        )
        self.assertEqual(
            self.samples("subscription_ack_message_count", "streaming_pull")[900], billing["acked"]
        )
        latency = billing["ack_latency"]
        self.assertEqual(self.samples("subscription_ack_latencies_bucket", "+Inf")[900], latency["count"])
        self.assertEqual(self.samples("subscription_ack_latencies_bucket", 'le="25"')[900], 0)
        self.assertEqual(
            self.samples("subscription_ack_latencies_bucket", 'le="10000"')[900], latency["count"]
        )
        self.assertAlmostEqual(
            self.samples("subscription_ack_latencies_sum")[900],
            latency["mean"] * latency["count"] * 1000,
            delta=1,
        )
        self.assertEqual(self.samples("subscription_num_outstanding_messages"), {}, "it is for push alone")

    def test_a_lost_region_blanks_the_backlog_and_an_absent_subscription_has_no_samples(self) -> None:
        self.run_slowdown(
            "--openmetrics",
            "run.om",
            "--set",
            "also_faults=[{type: region_loss, at: 8m30s, for: 2m}]",
            "--set",
            "actions=[{type: delete_subscription, subscription: billing, at: 12m30s}]",
        )
        minutes = [time // 60 for time in self.samples("subscription_num_undelivered_messages")]
        self.assertEqual(minutes, [1, 2, 3, 4, 5, 6, 7, 8, 11, 12])

    def test_the_documented_rules_fire_when_they_should(self) -> None:
        page = (SOURCE / "docs/alerts.md").read_text()
        rules = re.search(r"```yaml\n# rules.yml\n(groups:.*?)```", page, re.DOTALL)
        assert rules
        self.write("rules.yml", rules[1])
        self.run_slowdown("--openmetrics", "run.om")
        # The backlog grows by 480 a minute from 2m, passes 1,000 by 5m, and falls by 600 a minute from 7m.
        lines = self.alerts("rules.yml", "--expect", "BacklogHigh").splitlines()
        self.assertRegex(
            lines[0], r'^AcksHaveSlowed fired at 4m, resolved at 8m  .*subscription_id="billing"'
        )
        self.assertRegex(lines[1], r'^BacklogHigh fired at 7m, resolved at 10m  .*subscription_id="billing"')
        self.assertEqual(len(lines), 3)
        self.assertIn(
            "DeadlinesExpire never fired", self.alerts("rules.yml", "--expect", "DeadlinesExpire", status=1)
        )

    def test_a_rule_that_can_match_nothing_is_pointed_out(self) -> None:
        selector = PREFIX + 'subscription_backlog_bytes{project_id="prod"}'
        self.write("rules.yml", f"groups: [{{name: mine, rules: [{{alert: Any, expr: '{selector} >= 0'}}]}}]")
        self.run_slowdown("--openmetrics", "run.om")
        self.assertIn(f"no series matches {selector}", self.alerts("rules.yml"))
        self.run_slowdown("--openmetrics", "run.om", "--project", "prod")
        self.assertRegex(self.alerts("rules.yml"), "^Any fired at 1m, still firing at the end")

    def test_bad_input_is_refused(self) -> None:
        self.write("rules.yml", "groups: [{name: mine, rules: [{alert: Broken, expr: '1 +'}]}]")
        self.run_slowdown("--openmetrics", "run.om")
        self.assertIn("promtool refused the rules", self.alerts("rules.yml", status=2))
        self.write("rules.yml", "")
        self.assertIn("no alerting rule", self.alerts("rules.yml", status=2))
        self.write("run.om", self.read("run.om")[:1000])
        self.assertIn("not a whole file", self.alerts("rules.yml", status=2))


if __name__ == "__main__":
    main(needs="promtool")
