"""Starts a contender with whatever takes its events."""

import json
import os
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

from .catalogue import Contender, Destination
from .programs import BenchError, Build, Received, Workload, fresh_port
from .records import Record

QUIET_SECONDS = 0.015
QUIET_NS = 200_000


class Taker(Protocol):
    def await_connection(self) -> None: ...

    def expect(self, record: Record, count: int) -> None: ...

    def received(self) -> Received: ...


class Unwatched:
    """Stands in for the peer where nobody counts: it waits until the program has come to rest."""

    def __init__(self, workload: Workload, file: Path | None = None) -> None:
        self.clock = ~workload.process.pid << 3 | 2  # What clock_getcpuclockid() gives.
        self.file = file
        self.counts = [0] * len(Record)

    def await_connection(self) -> None:
        pass

    def expect(self, record: Record, count: int) -> None:
        self.counts[record] = count

    def received(self) -> Received:
        now, before = time.clock_gettime_ns(self.clock), -QUIET_NS
        while now - before >= QUIET_NS:
            time.sleep(QUIET_SECONDS)
            now, before = time.clock_gettime_ns(self.clock), now
        return Received(now, self.file.stat().st_size if self.file else 0, 0, self.counts)


def _folder(stack: ExitStack, build: Build) -> Path:
    """Beside the build, since the usual temporary directory is often memory."""
    return Path(stack.enter_context(tempfile.TemporaryDirectory(dir=build.directory)))


def _check_file(build: Build, workload: Workload, file: Path) -> None:
    workload.input.close()
    workload.process.wait()
    report = json.loads(subprocess.check_output([build.command, "report", "--json", file]))
    if report["drops"] or report["gaps"] or not report["complete"]:
        raise BenchError(f"{workload.name} lost events on the way to its file")


def _start_tunnel(stack: ExitStack, build: Build, port: int, tls: bool) -> tuple[dict[str, str], int]:
    """Returns the settings with which a program dials it, and its port for viewers."""
    viewer_port = fresh_port()
    settings = {"ZONECAST_CONNECT": str(port)}
    options = [f"--accept={port}", f"--listen={viewer_port}"]
    if tls:
        token = _folder(stack, build) / "token"
        token.write_bytes(subprocess.check_output([build.command, "token"]))
        settings["ZONECAST_TOKEN_FILE"] = str(token)
        options.append(f"--token-file={token}")
    tunnel = stack.enter_context(
        subprocess.Popen([build.command, "tunnel", *options], stderr=subprocess.PIPE, text=True)
    )
    stack.callback(tunnel.kill)
    assert tunnel.stderr
    if "waiting" not in (line := tunnel.stderr.readline()):
        raise BenchError(f"no tunnel: {line.strip()}")
    return settings, viewer_port


def _start_lttng(stack: ExitStack, build: Build) -> dict[str, str]:
    """A daemon of our own, with a session that keeps the newest events in memory."""
    settings = {"LTTNG_HOME": str(_folder(stack, build))}
    env = os.environ | settings
    daemon = stack.enter_context(subprocess.Popen(["lttng-sessiond", "--no-kernel", "-q"], env=env))
    stack.callback(daemon.terminate)
    time.sleep(0.5)
    if daemon.poll() is not None:
        raise BenchError("lttng-sessiond did not start; is another running?")
    for words in "create --snapshot", "enable-event -u bench:*", "start":
        subprocess.run(["lttng", "-q", "--no-sessiond", *words.split()], env=env, check=True)
    return settings


def start(
    stack: ExitStack, build: Build, contender: Contender, threads: int, **settings: str
) -> tuple[Workload, Taker]:
    destination = contender.destination
    port = viewer_port = fresh_port()
    file = _folder(stack, build) / "run.zcast" if destination is Destination.FILE else None
    if file:
        settings["ZONECAST_FILE"] = str(file)
    elif destination in (Destination.TUNNEL, Destination.TLS):
        more, viewer_port = _start_tunnel(stack, build, port, destination is Destination.TLS)
        settings |= more
    elif destination is Destination.LTTNG:
        settings |= _start_lttng(stack, build)

    workload = stack.enter_context(build.workload(contender, threads, port, **settings))
    if file:
        stack.callback(_check_file, build, workload, file)
    if destination in (Destination.FILE, Destination.HISTORY, Destination.LTTNG):
        return workload, Unwatched(workload, file)
    return workload, stack.enter_context(build.peer(viewer_port, contender.protocol))
