"""Studies through the command line: on a real Dask cluster on loopback, and interrupted.

Usage: studies_test.py PUBSIM [TEST...]
"""

import json
import os
import shlex
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import unittest
from contextlib import closing
from pathlib import Path
from typing import Callable

PUBSIM = Path(sys.argv.pop(1)).resolve()
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SCENARIO = """
duration: 3m
topics: {jobs: {}}
subscriptions: {work: {topic: jobs}}
publishers: {source: {topic: jobs, rate: {file: load.csv}, stop: 2m}}
consumers:
  workers:
    subscription: work
    client: stream
    replicas: 6
    concurrency: 2
    flow_control: {max_outstanding_messages: 2}
    handler: {time: {uniform: [2s, 6s]}}
expect: [max(work.oldest_unacked_age) < 30s]
plan: {vary: {consumers.workers.replicas: {from: 1, to: 8}}, headroom: 10%, seeds: 2}
sweep: {vary: {consumers.workers.replicas: {from: 1, to: 8}}, seeds: 10}
hunt: {runs: 8}
"""


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.01)


class StudyCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "fleet.yaml").write_text(SCENARIO)
        (self.folder / "load.csv").write_text("time,rate\n0,1\n60,2\n")

    def start(self, *words: str | Path, path: Path = PUBSIM.parent) -> "subprocess.Popen[str]":
        process = self.enterContext(subprocess.Popen(
            words, cwd=self.folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            env={**os.environ, "PATH": f"{path}:/usr/bin:/bin",
                 "DASK_LOGGING__DISTRIBUTED": "error", "DASK_TEMPORARY_DIRECTORY": str(self.folder)}))
        self.addCleanup(process.kill)
        return process

    def pubsim(self, *words: str) -> tuple[int, str, str]:
        process = self.start(PUBSIM, *words)
        out, errors = process.communicate(timeout=300)
        return process.returncode, out, errors

    def stored_jobs(self) -> int:
        try:
            with closing(sqlite3.connect(f"file:{self.folder}/runs.db?mode=rw", uri=True)) as database:
                return int(database.execute("SELECT count(*) FROM study_jobs").fetchone()[0])
        except sqlite3.OperationalError:
            return 0


class DaskTest(StudyCase):
    def setUp(self) -> None:
        super().setUp()
        notice = self.folder / "scheduler.json"
        self.start(sys.executable, "-m", "distributed.cli.dask_scheduler", *ON_LOOPBACK, "--port", "0",
                   "--scheduler-file", notice)
        wait_until(lambda: notice.exists() and notice.read_text().endswith("}"))
        self.address = str(json.loads(notice.read_text())["address"])

    def start_worker(self, name: str, script: str) -> "subprocess.Popen[str]":
        """Its `pubsim` is a shell script, through which a test can watch it or hold it up."""
        program = self.folder / name / "pubsim"
        program.parent.mkdir()
        program.write_text(f"#!/bin/sh\n{script}\nexec {shlex.quote(str(PUBSIM))} \"$@\"\n")
        program.chmod(0o755)
        return self.start(sys.executable, "-m", "distributed.cli.dask_worker", self.address, *ON_LOOPBACK,
                          "--nthreads", "1", "--no-nanny", path=program.parent)

    def test_results_are_those_of_threads_although_a_worker_is_killed_in_a_job(self) -> None:
        # One worker waits for the other to be stuck in its third job, which lasts until that one is killed.
        self.start_worker("steady", """
            while [ "$1" = job ] && [ ! -e stuck ]; do sleep 0.1; kill -0 $PPID || exit; done""")
        doomed = self.start_worker("doomed", """
            [ "$1" = job ] && echo >> started && [ "$(wc -l < started)" -eq 3 ] && touch stuck &&
            while kill -0 $PPID; do sleep 0.1; done""")
        sweep = self.start(PUBSIM, "sweep", "fleet.yaml", "--scheduler", self.address, "--db", "runs.db",
                           "--json", "dask.json")
        wait_until((self.folder / "stuck").exists)
        doomed.kill()
        doomed.wait()
        _, errors = sweep.communicate(timeout=300)
        self.assertEqual(sweep.returncode, 1, errors)

        on_dask = (self.folder / "dask.json").read_text()
        points = [(str(point["settings"]), point["seed"]) for point in json.loads(on_dask)["points"]]
        self.assertEqual((len(points), len(set(points)), self.stored_jobs()), (80, 80, 80))
        for jobs in "1", "2":
            self.assertEqual(self.pubsim("sweep", "fleet.yaml", "--jobs", jobs, "--json", "-")[1], on_dask)
        for study in "plan", "hunt":
            self.assertEqual(self.pubsim(study, "fleet.yaml", "--scheduler", self.address, "--json", "-")[:2],
                             self.pubsim(study, "fleet.yaml", "--jobs", "1", "--json", "-")[:2])

    def test_a_worker_of_another_version_is_refused(self) -> None:
        self.start_worker("old", 'echo "pubsim 0.0.1"; exit')
        self.pubsim("sweep", "fleet.yaml", "--scheduler", self.address)  # By its end, the worker has joined.
        status, _, errors = self.pubsim("sweep", "fleet.yaml", "--scheduler", self.address)
        self.assertEqual(status, 3)
        self.assertRegex(errors, "is refused: it needs pubsim version .* 'pubsim 0.0.1'")


class CommandTest(StudyCase):
    def test_a_killed_study_resumes_from_its_database(self) -> None:
        words = ["sweep", "fleet.yaml", "--set", "sweep.seeds=300", "--jobs", "1", "--json", "-"]
        for stop in signal.SIGKILL, signal.SIGINT:
            before = self.stored_jobs()
            process = self.start(PUBSIM, *words, "--db", "runs.db")
            wait_until(lambda: self.stored_jobs() > before)
            process.send_signal(stop)
            self.assertEqual(process.wait(), -stop)
        kept = self.stored_jobs()
        self.assertLess(kept, 2400)
        _, resumed, errors = self.pubsim(*words, "--db", "runs.db")
        self.assertIn(f"resuming with {kept:,} runs", errors)
        self.assertEqual(resumed, self.pubsim(*words)[1])
        self.assertEqual(self.stored_jobs(), 2400)

    def test_the_scenario_that_a_plan_writes_passes_from_another_folder(self) -> None:
        (self.folder / "elsewhere").mkdir()
        status, out, _ = self.pubsim("plan", "fleet.yaml", "--out", "elsewhere/planned.yaml", "--json", "-")
        self.assertEqual(status, 0)
        self.assertIn(f"replicas: {json.loads(out)['best']['consumers.workers.replicas']}\n",
                      (self.folder / "elsewhere/planned.yaml").read_text())
        self.assertEqual(self.pubsim("run", "elsewhere/planned.yaml", "--seeds", "2")[0], 0)

    def test_no_plan_is_status_1_and_writes_no_scenario(self) -> None:
        status, out, _ = self.pubsim("plan", "fleet.yaml", "--set", "consumers.workers.handler.time=40s",
                                     "--out", "planned.yaml")
        self.assertEqual(status, 1)
        self.assertIn("The nearest miss", out)
        self.assertFalse((self.folder / "planned.yaml").exists())

    def test_no_output_replaces_an_input(self) -> None:
        for option, file in ("--out", "fleet.yaml"), ("--csv", "load.csv"):
            self.assertEqual(self.pubsim("plan", "fleet.yaml", option, file)[0], 2)
        self.assertEqual((self.folder / "fleet.yaml").read_text(), SCENARIO)


if __name__ == "__main__":
    unittest.main()
