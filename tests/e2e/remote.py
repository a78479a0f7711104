"""Tests with two machines: the test's own network is the desk, and a second one is the device."""

import ctypes
import fcntl
import os
import re
import select
import socket
import struct
import subprocess
import threading
import time
import unittest
from collections import deque
from contextlib import contextmanager
from pathlib import Path

import harness
import profiled
import recording
from recording import zonecast

# From the ranges for documentation. Neither network has a way to any other.
DESK, DEVICE = "192.0.2.1", "192.0.2.2"
DESK6, DEVICE6 = "2001:db8::1", "2001:db8::2"

_CLONE_NEWUSER = 0x10000000
_CLONE_NEWNET = 0x40000000
_TUNSETIFF = 0x400454CA
_IFF_TUN_WITHOUT_HEADER = 0x1001
_libc = ctypes.CDLL(None, use_errno=True)


def saying(*phrases):
    """All of a stderr that has these in this order, and only lines of zonecast's."""
    return re.compile(r"(?=(zonecast: .*\n)*\Z)(?s:.*" + ".*".join(phrases) + ".*)")


def wait_for_phrase(process, phrase, times=1):
    try:
        harness.wait_until(lambda: process.stderr.count(phrase) >= times, repr(phrase))
    except AssertionError as error:
        raise AssertionError(f"{error} in:\n{process.stderr}") from None


def ip(*commands):
    script = "\n".join(commands) + "\n"
    done = subprocess.run(
        [harness.installed("ip"), "-batch", "-"], input=script, capture_output=True, text=True
    )
    if done.returncode:
        raise unittest.SkipTest(f"cannot set the network up: {done.stderr}")


def _become_root_of_a_namespace():
    """`ip` keeps its privileges only as root. If this fails, the harness skips the test."""
    uid, gid = os.geteuid(), os.getegid()
    if uid != 0 and _libc.unshare(_CLONE_NEWUSER) == 0:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"0 {uid} 1")
        Path("/proc/self/gid_map").write_text(f"0 {gid} 1")


def _carry(source, target, seconds, stop):
    """Passes packets on, each after that long."""
    flying = deque()
    while not stop.is_set():
        wait = max(0, flying[0][0] - time.monotonic()) if flying else seconds
        if select.select([source], [], [], wait)[0]:
            flying.append((time.monotonic() + seconds, source.read(1 << 16)))
        while flying and flying[0][0] <= time.monotonic():
            target.write(flying.popleft()[1])


class Test(profiled.Test):
    delay = 0  # Seconds, each way.

    def setUp(self):
        _become_root_of_a_namespace()
        super().setUp()
        self._desk = self.enterContext(open("/proc/thread-self/ns/net"))
        self.assertEqual(_libc.unshare(_CLONE_NEWNET), 0)
        self._device = self.enterContext(open("/proc/thread-self/ns/net"))
        self._enter(self._desk)
        if self.delay:
            self._lay_slow_link()
        else:
            device = f"/proc/{os.getpid()}/fd/{self._device.fileno()}"
            ip(f"link add wire type veth peer name wire netns {device}")
        ip(f"address add {DESK}/24 dev wire", "link set wire up")
        with self.on_device():
            ip(f"address add {DEVICE}/24 dev wire", "link set wire up", "link set lo up")

    def _enter(self, network):
        self.assertEqual(_libc.setns(network.fileno(), _CLONE_NEWNET), 0)

    @contextmanager
    def on_device(self):
        """Processes and sockets that are made in the `with` belong to the device."""
        self._enter(self._device)
        try:
            yield
        finally:
            self._enter(self._desk)

    def _new_tun(self):
        try:
            tun = self.enterContext(open("/dev/net/tun", "r+b", buffering=0))
            fcntl.ioctl(tun, _TUNSETIFF, struct.pack("16sH22x", b"wire", _IFF_TUN_WITHOUT_HEADER))
        except OSError as error:
            self.skipTest(f"cannot make a tun device: {error}")
        ip("link set wire up")
        return tun

    def _lay_slow_link(self):
        near = self._new_tun()
        with self.on_device():
            far = self._new_tun()
        stop = threading.Event()
        for ends in (near, far), (far, near):
            thread = threading.Thread(target=_carry, args=(*ends, self.delay, stop))
            thread.start()
            self.addCleanup(thread.join)
        self.addCleanup(stop.set)

    def add_ipv6(self):
        ip(f"address add {DESK6}/64 dev wire nodad")
        with self.on_device():
            ip(f"address add {DEVICE6}/64 dev wire nodad")

    def device_puppet(self, name="puppet", **env):
        """A puppet on the device that has started. It listens there unless `env` says otherwise."""
        with self.on_device():
            puppet = self.puppet(name, **{"ZONECAST_LISTEN": DEVICE} | env)
        puppet.do("port")
        return puppet

    def dial_device(self, host=DEVICE):
        return self.enterContext(socket.create_connection((host, harness.PORT), harness.DEADLINE))

    def need_tls(self):
        if os.environ.get("ZONECAST_HAS_TLS") == "false":
            self.skipTest("built without OpenSSL")

    def token(self, name="token"):
        """Makes a token file. Returns the settings for a program and the options for a command."""
        self.need_tls()
        (self.directory / name).write_text(self.output_of(zonecast(), "token"))
        return {"ZONECAST_TOKEN_FILE": name}, ["--token-file", name]

    def command(self, *words, ready=None):
        process = self.start(zonecast(), *words)
        if ready:
            wait_for_phrase(process, ready)
        return process

    def tunnel(self, *words):
        """Its viewers' port is the desk's harness.PORT."""
        return self.command("tunnel", *words, ready="waiting for viewers")

    def interrupt(self, process, *phrases, status=0):
        process.popen.terminate()
        process.finish(status, saying(*phrases))

    def zone_counts(self, file):
        report = recording.parse(self.output_of(zonecast(), "report", "--json", file))
        return {z["name"]: z["count"] for z in report["zones"] if "zonecast: " not in z["name"]}
