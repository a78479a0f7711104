"""Each command that reads a recording, on a small one and on a huge one."""

import os
import tempfile
import threading
from pathlib import Path

from .programs import BenchError, Build, fresh_port
from .records import Record
from .report import Usage, measure, record
from .scenarios import Plan
from .tables import Outcome, Table

SIZES = 1000, 50_000_000
READERS = [["report"], ["dump"]] + [
    ["export", "-o", "-", "--to", to] for to in ("perfetto", "fxt", "chrome", "cpuprofile", "zcast")
]


def _serve(build: Build, recording: Path, zones: int) -> Usage:
    port = fresh_port()
    arrived = []

    def watch() -> None:
        with build.peer(port) as peer:
            peer.await_connection()
            peer.expect(Record.TERMINATE, 1)
            arrived.append(peer.received().counts[Record.ZONE_END])

    viewer = threading.Thread(target=watch)
    viewer.start()
    command = "serve", "--once", f"--listen={port}"
    used = measure(build, 1, Path(os.devnull), build.command, *command, recording)
    viewer.join()
    if sum(arrived) < zones:
        raise BenchError("serve lost zones")
    return used


def _on(build: Build, zones: int) -> dict[str, Usage]:
    with tempfile.TemporaryDirectory(dir=build.directory) as folder:
        recording = Path(folder) / "in.zcast"
        record(build, recording, zones, threads=1)
        found = {
            " ".join(words[:1] + words[3:]): measure(
                build, 5 if zones == SIZES[0] else 1, Path(os.devnull), build.command, *words, recording
            )
            for words in READERS
        }
        return found | {"serve": _serve(build, recording, zones)}


def reading(plan: Plan) -> Outcome:
    small, huge = (_on(plan.build, zones) for zones in SIZES)
    return Outcome(
        Table(
            "The commands",
            ("Command", f"{SIZES[0]:,} zones, ms", f"{SIZES[1]:,} zones, s", "Peak MiB"),
            [
                (name, f"{1e3 * small[name].cpu_s:.1f}", f"{used.cpu_s:.1f}", f"{used.peak_mib:.0f}")
                for name, used in huge.items()
            ],
            note="CPU time, user and system, on the varied shape. The output is discarded.",
        ),
        [],
        [
            {"command": name, "zones": zones, **used._asdict()}
            for zones, found in zip(SIZES, (small, huge), strict=True)
            for name, used in found.items()
        ],
    )
