#!/usr/bin/env python3
"""Times pubsim through its command line. Speeds are ratios between cases of one run, in CPU time.

usage: benchmark.py PATH_TO_PUBSIM [SECTION...]     sections: clients scaling memory commands
"""
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORKLOAD = str(HERE / "workload.yaml")


@dataclass
class Cost:
    cpu: float
    wall: float
    megabytes: float
    output: str


class Bench:
    def __init__(self, pubsim: str, scratch: Path) -> None:
        self.pubsim = pubsim
        self.scratch = scratch

    def time(self, *arguments: str) -> Cost:
        with tempfile.TemporaryFile("w+") as output:
            started = time.perf_counter()
            process = subprocess.Popen([self.pubsim, *arguments], stdout=output)
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - started
            if os.waitstatus_to_exitcode(status) not in (0, 1):
                sys.exit(f"pubsim {' '.join(arguments)} did not finish")
            output.seek(0)
            return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * 1024 / 1e6, output.read())

    def run(self, scenario: str, *settings: str) -> Cost:
        options = [word for setting in settings for word in ("--set", setting)]
        return self.time("run", scenario, "--json", "-", *options)

    def write(self, name: str, content: Any) -> str:
        path = self.scratch / name
        path.write_text(json.dumps(content))
        return str(path)

    def fan_out(self, subscriptions: int, consumed: bool, **publisher: Any) -> str:
        names = [f"sub-{i}" for i in range(subscriptions)]
        consumer = {"client": "stream", "concurrency": 10, "handler": {"time": {"exponential": "20ms"}}}
        return self.write(f"fan-out-{subscriptions}.yaml", {
            "duration": "100s",
            "topics": {"orders": {}},
            "subscriptions": {name: {"topic": "orders"} for name in names},
            "publishers": {"checkout": {"topic": "orders", **publisher}},
            "consumers": {name: {"subscription": name, **consumer} for name in names if consumed},
        })


def fleets(setting: str) -> list[str]:
    return [f"consumers.{name}.{setting}" for name in ("billers", "shippers")]


def deliveries_a_second(cost: Cost) -> float:
    subscriptions = json.loads(cost.output)["subscriptions"].values()
    return float(sum(one["deliveries"] for one in subscriptions)) / cost.cpu


def clients(bench: Bench) -> None:
    base = deliveries_a_second(bench.run(WORKLOAD))
    print(f"stream: {base / 1e6:.2f} million deliveries a CPU second")
    for client in ("java", "go", "python", "node", "cpp"):
        cost = bench.run(WORKLOAD, f"publishers.checkout.client={client}", *fleets(f"client={client}"))
        print(f"{client}: {deliveries_a_second(cost) / base:.2f}x stream")
    print(f"unary: {deliveries_a_second(bench.run(WORKLOAD, *fleets('client=unary'))) / base:.2f}x stream")
    many = bench.run(bench.fan_out(10_000, True, rate="2/s"))
    print(f"10,000 subscriptions: {deliveries_a_second(many) / base:.2f}x stream")


def scaling(bench: Bench) -> None:
    short = "duration=40s"
    base = bench.run(WORKLOAD, short)
    longer = bench.run(WORKLOAD, "duration=400s")
    print(f"10x the duration: {longer.cpu / base.cpu:.1f}x the time")
    print(f"10x the duration: {longer.megabytes / base.megabytes:.2f}x the memory")
    faster = bench.run(WORKLOAD, short, "publishers.checkout.rate=50000/s", *fleets("concurrency=400"))
    print(f"10x the rate: {faster.cpu / base.cpu:.1f}x the time")
    wider = bench.run(WORKLOAD, short, *fleets("replicas=120"))
    print(f"10x the replicas: {wider.cpu / base.cpu:.1f}x the time")
    few, many = (bench.run(bench.fan_out(count, True, rate="200/s")) for count in (20, 200))
    print(f"10x the subscriptions: {many.cpu / few.cpu:.1f}x the time")


def memory(bench: Bench) -> None:
    unread = bench.fan_out(10, False, rate="100000/s", count=100_000_000, client="go")
    cost = bench.run(unread, "duration=1001s")
    backlog = json.loads(cost.output)["subscriptions"]["sub-0"]["backlog"]["max"]
    print(f"a backlog of {backlog:,.0f} on 10 subscriptions: {cost.megabytes / 1000:.2f} GB")


def commands(bench: Bench) -> None:
    tiny = str(ROOT / "tests/acceptance/core/short-deadline.yaml")
    example = str(ROOT / "scenarios/library/faults/zone-loss.yaml")
    studies = ROOT / "tests/acceptance/studies"
    database, page = str(bench.scratch / "results.db"), str(bench.scratch / "report.html")
    listing = bench.write("listing.json", {"subscriptions": [
        {"name": f"projects/shop/subscriptions/sub-{i}", "topic": f"projects/shop/topics/topic-{i // 10}"}
        for i in range(10_000)]})
    grid = "sweep={seeds: 4, vary: {consumers.workers.replicas: {from: 10, to: 14}}}"
    sweep = ["sweep", str(studies / "plan-replicas.yaml"), "--set", grid, "--jobs"]
    idle = ["--set", "duration=31d", "--set", "publishers.checkout.rate=1/h"]
    cases = {
        "run, one message": ["run", tiny],
        "run, the zone-loss example": ["run", example],
        "run, the same with --db and --html": ["run", example, "--db", database, "--html", page],
        "run, 31 nearly idle days": ["run", WORKLOAD, *idle],
        "report --html": ["report", database, "--html", page],
        "explain --worst": ["explain", example, "--worst"],
        "import, 10,000 subscriptions": ["import", listing],
        "check, 10,000 subscriptions and consumers": ["check", bench.fan_out(10_000, True, rate="2/s")],
        "plan, 64 candidates": ["plan", str(studies / "plan-replicas.yaml")],
        "hunt": ["hunt", str(studies / "hunt-ack-before-work.yaml")],
        "sweep, 20 runs, 1 job": [*sweep, "1"],
        "sweep, 20 runs, 2 jobs": [*sweep, "2"],
    }
    for name, arguments in cases.items():
        print(f"{name}: {bench.time(*arguments).wall * 1000:,.0f} ms on the clock")


def main() -> None:
    sections = {f.__name__: f for f in (clients, scaling, memory, commands)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(sections):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[2:] or sections:
            print(f"== {name}", flush=True)
            sections[name](Bench(sys.argv[1], Path(scratch)))


if __name__ == "__main__":
    main()
