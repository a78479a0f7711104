"""Several inputs go on one timeline, and the command treats its files with care."""

import fcntl
import re
import signal
import subprocess
import termios

import harness
import recording as r
from exporting import *  # noqa: F403

SECOND_PID = 10_000_077


def twin(program, epoch=10**18, delay=0):
    """All that two processes could clash in."""
    made = Recording(program, epoch=epoch)
    made.thread(77, f"{program} main")
    made.module(f"/bin/{program}", 0x1000, 0x1000, b"")
    made.symbol(0x1010, f"{program}_work")
    made.event(r.GPU_NEW, delay + 10, value=0, aux=r.float_bits(1))
    made.event(r.FIBER_ENTER, delay + 90, name="fiber")
    made.begin(f"{program} zone", delay + 100)
    made.arguments((program, INT32, 1))
    made.event(r.OBTAIN, delay + 110, made.location("mutex"), value=2)
    made.event(r.ALLOC, delay + 120, value=0x10, aux=len(program))
    made.at(ASYNC_BEGIN, delay + 130, "span", value=1)
    made.at(FLOW_BEGIN, delay + 140, "flow", value=1)
    made.event(r.SECTION_BEGIN, delay + 150, name="section", value=1)
    made.event(r.FRAME_MARK, delay + 160)
    made.plot("plot", delay + 170, len(program))
    made.count(made.counter("global", owner=OF_NONE), delay + 180, len(program))
    made.event(r.GPU_BEGIN, delay + 190, made.location("gpu"), value=0)
    made.event(SAMPLE, delay + 195, id=79, aux=made.stack(0x1010))
    made.end(delay + 200)
    made.event(r.FIBER_LEAVE, delay + 210)
    made.begin(f"{program} target", delay + 220)
    made.at(FLOW_END, delay + 230, "flow", value=1)
    made.end(delay + 240)
    made.event(r.GPU_END, delay + 250, value=1)
    made.event(r.GPU_TIME, delay + 260, id=0, value=180)
    made.event(r.GPU_TIME, delay + 260, id=1, value=240)
    made.event(r.FRAME_MARK, delay + 270)
    made.event(r.SECTION_END, delay + 280, value=1)
    made.at(ASYNC_END, delay + 290, "span", value=1)
    made.event(r.RELEASE, delay + 300, made.location("mutex"), value=2)
    return made.finish(delay + 400)


class Merging(Test):
    def test_equal_pids_and_numbers_stay_apart(self):
        def check(_):
            self.assertEqual(
                self.rows(
                    """select pid, process.name, tid from thread join process using (upid)
                             where thread.name like '% main' order by pid"""
                ),
                [(77, "a", 77), (SECOND_PID, "bb", SECOND_PID)],
            )
            spans = {"mutex": (110, 300), "span": (130, 290), "section": (150, 280)}
            for name, (begin, end) in (spans | {"gpu": (190, 250)}).items():
                self.assertEqual(
                    self.slices("depth", f"name = '{name}'"),
                    [(name, begin, end, 0), (name, begin + 5, end + 5, 0)],
                )
            self.assertEqual(self.flows(), [("a zone", "a target"), ("bb zone", "bb target")])
            self.assertEqual(self.arguments("bb zone"), {"bb": 1})
            self.assertEqual(
                self.rows(
                    """select count(*), count(distinct track_id), sum(value) from counter
                             where value"""
                ),
                [(6, 6, 9)],
            )

        inputs = [twin("a"), twin("bb", delay=5)]
        self.in_each_format(inputs, check)
        merged = self.export("zcast", *inputs)
        self.load("perfetto", merged)
        check("perfetto")

        lines = self.dump(merged)
        self.assert_has(lines[-1], repairs=0, drops=0, complete=True)
        self.assertEqual(
            [(line["stack"][0]["function"], line["stack"][0]["module"], line["stack"][0]["offset"])
             for line in lines if line["event"] == "sample"],
            [("a_work", "/bin/a", "0x10"), ("bb_work", "/bin/bb", "0x10")],
        )  # fmt: skip
        self.assertEqual(
            [line["name"] for line in lines if line["event"] == "plot"],
            ["plot", f"plot (bb {SECOND_PID})"],
        )

    def test_other_hosts_are_placed_by_their_wall_clocks(self):
        day = 86400 * 10**9
        epochs = {"late": 10**18 + 200 * day + 1, "early": 10**18, "same": 10**18 + 40_000}
        epochs["beside_late"] = epochs["late"] - 30_000
        inputs = [twin(name, epoch) for name, epoch in epochs.items()]
        shifts = {"early": 0, "same": 0, "beside_late": 200 * day + 1, "late": 200 * day + 1}
        expected = [(f"{name} zone", 100 + shift, 200 + shift) for name, shift in shifts.items()]

        def check(_):
            self.assertEqual(self.slices(where="name like '% zone'"), expected)

        self.in_each_format(inputs, check)
        self.load("fxt", self.export("zcast", *inputs))
        check("fxt")

    def test_long_inputs_are_read_side_by_side(self):
        inputs = []
        for pid in 1, 2:
            made = Recording(pid=pid)
            for i in range(8000):
                made.zone(f"zone {pid}", 100 * i + pid, 100 * i + 50)
            inputs.append(made.finish(10**6))
        merged = self.export("zcast", *inputs)
        begins = [line for line in self.dump(merged) if line["event"] == "zone_begin"]
        self.assertEqual(
            sorted((line["time"], line["thread"], line["name"]) for line in begins),
            [(100 * i + pid, pid, f"zone {pid}") for i in range(8000) for pid in (1, 2)],
        )
        self.assertLess(max(a["time"] - b["time"] for a, b in zip(begins, begins[1:])), 500_000)

    def test_a_gap_in_one_input_takes_nothing_from_another(self):
        broken = Recording("a")
        broken.event(r.FRAME_MARK, 100, name="own")
        broken.hide()
        broken.zone("missed", 300, 400)
        broken.show(500)
        for time in 600, 610:
            broken.event(r.FRAME_MARK, time, name="own")
        whole = Recording("b", pid=78)
        whole.event(r.ALLOC, 60, value=0x10, aux=9)
        whole.event(r.FRAME_MARK, 70)
        whole.event(r.OBTAIN, 80, whole.location("mutex"), value=2)
        for time in range(1000, 60000, 10):  # Enough for the other input to get its turn.
            whole.zone("tick", time, time + 5)
        whole.event(r.RELEASE, 80000, whole.location("mutex"), value=2)
        whole.event(r.FRAME_MARK, 90000)

        merged = self.export("zcast", whole.finish(10**5), broken.finish(800))
        found = self.report(merged)
        self.assert_has(found, gaps=1, missed=2)
        self.assert_has(found["memory"][0], live_bytes=9)
        frames = {row["name"]: (row["count"], row["max"]) for row in found["frame_sets"]}
        self.assertEqual(frames, {"Frame": (1, 89930), "own": (1, 10)})
        self.load("perfetto", merged)
        self.assertEqual(self.slices(where="name = 'mutex'"), [("mutex", 80, 80000)])

    def test_one_recording_comes_out_as_it_went_in(self):
        data = twin("a")
        self.assertEqual(self.dump(self.export("zcast", data))[:-1], self.dump(data)[:-1])

    def test_two_runs_of_a_real_program(self):
        inputs = []
        for name in "a", "b":
            settings = {"ZONECAST_FILE": name, "ZONECAST_LISTEN": "off"}
            self.output_of(harness.built("tests/e2e/export/export-probes"), env=settings)
            inputs.append((self.directory / name).read_bytes())

        def check(_):
            found = [(row[0], row[3]) for row in self.slices("category")]
            self.assertEqual(found, [("send", "net"), ("request", "net"), ("reply", "net")] * 2)
            self.assertEqual(self.flows(), [("send", "reply")] * 2)
            self.assertEqual(self.arguments("send"), {"bytes": 512, "peer": "a"})
            self.assertEqual(self.arguments("request"), {"status": 200})
            (heap,) = [points for name, points in self.counters().items() if "heap" in name]
            self.assertEqual([value for _, value in heap], [3072, 2048] * 2)

        self.in_each_format(inputs, check)


class Command(Test):
    def setUp(self):
        super().setUp()
        self.data = twin("a")
        (self.directory / "in").write_bytes(self.data)

    def refused(self, message, *words, status=1):
        said = re.compile(f"zonecast: .*{message}.*\n(Try .*\n)?")
        self.output_of(r.zonecast(), "export", *words, status=status, stderr=said)

    def files(self):
        return sorted(path.name for path in self.directory.iterdir())

    def test_the_ending_chooses_the_format(self):
        endings = {"pftrace": "perfetto", "FXT": "fxt", "json": "chrome", "zcast": "zcast"}
        for ending, format in endings.items():
            self.output_of(r.zonecast(), "export", "-o", f"x.{ending}", "in")
            written = (self.directory / f"x.{ending}").read_bytes()
            self.assertEqual(written, self.export(format, self.data))
            self.assertEqual(written, self.export(ending, self.data))

    def test_pipes(self):
        command = [r.zonecast(), "export", "--to", "fxt", "-o", "-", "-"]
        piped = subprocess.run(command, input=self.data, capture_output=True, check=True)
        self.assertEqual(piped.stdout, self.export("fxt", self.data))

    def test_mistakes_are_named_and_leave_no_file(self):
        self.refused("needs -o OUT", "in", status=2)
        self.refused("needs a recording", "-o", "x.fxt", status=2)
        self.refused("needs --to perfetto, fxt", "-o", "x.txt", "in", status=2)
        self.refused("not 'svg'", "--to", "svg", "-o", "x", "in", status=2)
        self.refused("only once", "-o", "x.fxt", "-", "-", status=2)
        self.refused("only for --to fxt", "--legacy-switches", "-o", "x.json", "in", status=2)
        self.refused("cannot open missing", "-o", "x.fxt", "in", "missing")
        self.refused("cannot write to no/x.fxt", "-o", "no/x.fxt", "in")
        self.refused("No space left", "--to", "fxt", "-o", "/dev/full", "in")
        self.assertEqual(self.files(), ["in"])

    def test_nothing_is_overwritten_unasked(self):
        (self.directory / "x.fxt").write_text("precious")
        (self.directory / "link").symlink_to("in")
        self.refused("exists; --force", "-o", "x.fxt", "in")
        self.refused("cannot open missing", "--force", "-o", "x.fxt", "missing")
        self.refused("both an input and the output", "-f", "--to", "zcast", "-o", "link", "in")
        self.assertEqual((self.directory / "x.fxt").read_text(), "precious")
        self.assertEqual((self.directory / "in").read_bytes(), self.data)

    def test_a_signal_leaves_the_old_file(self):
        (self.directory / "x.fxt").write_text("precious")
        process = self.start(r.zonecast(), "export", "-f", "-o", "x.fxt", "-")
        process.popen.stdin.write(self.data)
        harness.wait_until(lambda: len(self.files()) == 3, "the new file")
        process.popen.terminate()
        process.popen.wait(harness.DEADLINE)
        process.finish(-signal.SIGTERM)
        self.assertEqual(self.files(), ["in", "x.fxt"])
        self.assertEqual((self.directory / "x.fxt").read_text(), "precious")

    def test_one_interrupt_is_left_to_the_writer_of_a_pipe(self):
        for words in ("export", "-o", "x.fxt"), ("report", "--flamegraph", "x.svg"):
            process = self.start(r.zonecast(), *words, "-")
            pipe = process.popen.stdin
            pipe.write(r.HEADER)
            harness.wait_until(
                lambda pipe=pipe: not any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4))), "a read"
            )
            process.popen.send_signal(signal.SIGINT)
            pipe.write(self.data.removeprefix(r.HEADER))
            process.finish()
        self.assertEqual(self.files(), ["in", "x.fxt", "x.svg"])

    def test_further_interrupts_leave_no_part_of_a_file(self):
        process = self.start(r.zonecast(), "export", "-o", "x.fxt", "-")
        process.popen.stdin.write(self.data)
        harness.wait_until(lambda: "x.fxt" in self.files(), "the new file")
        popen = process.popen
        harness.wait_until(lambda: popen.send_signal(signal.SIGINT) or popen.poll(), "its end")
        process.finish(-signal.SIGINT)
        self.assertEqual(self.files(), ["in"])

    def test_an_empty_recording_and_one_that_was_cut_short(self):
        made = Recording()
        made.zone("kept", 100, 200)
        made.flush()
        made.zone("lost", 300, 400)
        cut = r.HEADER + b"".join(r.frames(made.finish(500))[:-2])
        for format in FORMATS:
            self.load(format, cut, stderr=re.compile("zonecast: in0 is incomplete.*\n"))
            self.assertEqual(self.slices(), [("kept", 100, 200)])
        self.in_each_format(Recording().finish(1), lambda _: self.assertEqual(self.slices(), []))


if __name__ == "__main__":
    harness.main()
