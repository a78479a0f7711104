"""Whether `zonecast record` keeps up with Tracy's own client, beside `tracy-capture`."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from .catalogue import STOCK
from .programs import BenchError, fresh_port
from .scenarios import Plan
from .tables import Outcome, Table, Verdict

TITLE = "Recording Tracy's own client"
CAPTURE = "tracy-capture-0.13.1"
RECORD = "zonecast record"
OPERATIONS = {"zone": 10_000_000, "location": 3_000_000, "plot": 3_000_000, "memory": 3_000_000}


class Result(NamedTuple):
    drained_ns: float
    """From the first operation until the program could exit, for each operation."""
    cpu_ns: float
    program_mib: float
    receiver_mib: float
    file_bytes: float


def _reap(process: "subprocess.Popen[bytes]") -> tuple[float, float]:
    """Returns its CPU seconds and its peak MiB."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise BenchError(f"{process.args!r} ended with status {process.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def _check(plan: Plan, file: Path, count: int) -> None:
    command: list[str | Path] = [plan.build.command, "report", "--json", file]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    if not report["complete"] or report["events"] < count or report["repairs"] or report["drops"]:
        raise BenchError("the recording is not whole")


def _measure(plan: Plan, receiver: str, case: str, count: int) -> Result:
    port = fresh_port()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "out"
        command = [CAPTURE, "-o", str(file), "-p", str(port)]
        if receiver == RECORD:
            command = [str(plan.build.command), "record", "-o", str(file), f":{port}"]
        quiet = subprocess.DEVNULL
        with (
            subprocess.Popen(command, stdout=quiet, stderr=quiet) as process,
            plan.build.workload(STOCK, 1, port, TRACY_NO_EXIT="1") as workload,
        ):
            try:
                workload.run("client", case, "empty", 1)
                time.sleep(0.2)
                start = time.monotonic()
                workload.run("client", case, "empty", count)
                workload.input.close()
                _, program_mib = _reap(workload.process)
                drained = time.monotonic() - start
                cpu, receiver_mib = _reap(process)
            finally:
                process.kill()
        if receiver == RECORD:
            _check(plan, file, count)
        size = file.stat().st_size
    return Result(1e9 * drained / count, 1e9 * cpu / count, program_mib, receiver_mib, size / count)


def recording(plan: Plan) -> Outcome:
    receivers = [RECORD] + [CAPTURE] * bool(shutil.which(CAPTURE))
    results = {}
    for case, count in OPERATIONS.items() if STOCK in plan.contenders else ():
        for receiver in receivers:
            runs = [_measure(plan, receiver, case, count) for _ in range(min(plan.repeats, 3))]
            results[case, receiver] = Result._make(median(each) for each in zip(*runs))

    verdict = Verdict(TITLE, "drains it no slower than tracy-capture", "-", None)
    if results and CAPTURE in receivers:
        worst = max(
            results[case, RECORD].drained_ns / results[case, CAPTURE].drained_ns
            for case in OPERATIONS
        )
        verdict = Verdict(TITLE, verdict.target, f"at worst {worst:.2f} of its time", worst <= 1)
    header = "Operation", "Receiver", "ns until drained", "Receiver's CPU ns"
    return Outcome(
        Table(
            TITLE,
            (*header, "Program's MiB", "Receiver's MiB", "Bytes in the file"),
            [(*key, *(f"{figure:.1f}" for figure in result)) for key, result in results.items()],
            labels=2,
            note="One thread records flat out. Times and bytes are for each operation, and MiB are "
            "peaks. The receiver's CPU includes saving the file.",
        ),
        [verdict],
        [{"case": case, "receiver": by, **each._asdict()} for (case, by), each in results.items()],
    )
