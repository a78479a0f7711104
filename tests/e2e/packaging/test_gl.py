"""The OpenGL stage profiler: on a model GPU that fails at any stall, and on Mesa's renderer."""

import contextlib
import json
import time
from collections import namedtuple

import harness
import profiled

OPENGL = 1
ES = "OpenGL ES 3.2 Model", "GL_OES_other GL_EXT_disjoint_timer_query"

Stage = namedtuple("Stage", "name color depth parent offset duration")


class Stages(profiled.Puppet):
    @contextlib.contextmanager
    def stage(self, name, color=0, kind="stage"):
        self.do(kind, name, color)
        yield
        self.do("end")

    def timed(self, name, work, color=0, kind="stage"):
        with self.stage(name, color, kind):
            self.do("work", work)

    def settle(self):
        self.do("finish", 0)
        self.do("frame")
        return self.latest()

    def latest(self):
        """The frame's number, its stages, and how many were ever skipped."""
        self.write_line("latest")
        frame = json.loads(self.read_line())
        return frame["number"], [Stage(*stage) for stage in frame["stages"]], frame["skipped"]


def durations(frame):
    return [(stage.name, stage.duration) for stage in frame[1]]


class Test(profiled.Test):
    def stages(self, build, *arguments, says="ready", env=None):
        path = harness.built(f"tests/e2e/packaging/stages-{build}")
        if not path.exists():
            self.skipTest("the build found no EGL")
        program = self.start(path, *arguments, kind=Stages, env=env)
        self.assertEqual(program.read_line(), says)
        return program

    def gpu_of(self, program):
        capture = self.finish(program, self.attach())
        self.assertEqual(profiled.notices(capture), [])
        (gpu,) = capture.gpus.values()
        return gpu


class Readings:
    """The program's own, which are the same with the viewer's and without."""

    def test_nesting_offsets_and_durations(self):
        for driver in (), ("3.3 (Core Profile)",), ES:
            program = self.stages(self.build, *driver)
            self.assertEqual(program.latest(), (0, [], 0))
            with program.stage("scene", 0x102030):
                program.timed("shadows", 10, 0x405060)
                with program.stage("viewer's only", kind="scope"):
                    program.do("work", 5)
                    program.timed("light", 200)
            program.timed("post", 3000)
            stages = [
                Stage("scene", 0x102030, 0, -1, 0, 215),
                Stage("shadows", 0x405060, 1, 0, 0, 10),
                Stage("light", 0, 1, 0, 15, 200),
                Stage("post", 0, 0, -1, 215, 3000),
            ]
            self.assertEqual(program.settle(), (0, stages, 0))
            program.do("free")
            self.assertEqual(program.do("live"), 0)
            program.finish()

    def test_a_frame_appears_when_it_is_whole(self):
        program = self.stages(self.build)
        for frame in range(4):
            program.timed("first", 10 + frame)
            program.timed("second", 20 + frame)
            program.do("frame")
        self.assertEqual(program.latest(), (0, [], 0))
        for unfinished, newest in (9, 0), (8, 1), (1, 2), (0, 3):
            program.do("finish", unfinished)
            program.do("frame")
            frame = program.latest()
            self.assertEqual(frame[0], newest)
            self.assertEqual(durations(frame), [("first", 10 + newest), ("second", 20 + newest)])

    def test_a_stage_around_the_end_of_a_frame(self):
        program = self.stages(self.build)
        for frame in range(3):
            with program.stage("whole"):
                program.timed("draw", 10)
                self.assertEqual(len(program.settle()[1]), 3 if frame else 0)
                program.timed("after", frame)
        self.assertEqual(durations(program.settle()), [("whole", 12), ("draw", 10), ("after", 2)])

    def test_a_stuck_gpu_costs_stages_and_no_wait(self):
        program = self.stages(self.build)
        with program.stage("outer"):
            program.do("many", 3000)
            with program.stage("skipped"):
                program.settle()
                program.timed("inside", 1)
        number, stages, skipped = program.settle()
        self.assertEqual((number, len(stages), skipped), (0, 512, 3003 - 512))
        self.assertEqual(stages[0].duration, 3001)
        for _ in range(10):
            program.do("many", 500)
            self.assertEqual(durations(program.settle()), [("many", 1)] * 500)

    def test_a_long_name_is_cut_between_characters(self):
        program = self.stages(self.build)
        program.timed("é" * 40, 1)
        self.assertEqual(durations(program.settle()), [("é" * 23, 1)])

    def test_a_clock_that_wraps(self):
        program = self.stages(self.build, "4.6", "", 30)
        program.do("work", 2**30 - 1010)
        program.timed("across", 25)
        program.timed("after", 7)
        self.assertEqual([stage[-2:] for stage in program.settle()[1]], [(0, 25), (25, 7)])

    def test_frames_during_a_jump_of_the_clock_are_withheld(self):
        program = self.stages(self.build, *ES)
        for work, newest in (1, 1), (2, 1), (3, 3):
            program.timed("stage", work)
            if work == 2:
                program.do("disjoint")
            self.assertEqual(durations(program.settle()), [("stage", newest)])

    def test_the_hosts_query_buffer_is_left_alone(self):
        program = self.stages(self.build)
        program.do("bind", 7)
        program.timed("stage", 5)
        self.assertEqual(durations(program.settle()), [("stage", 5)])
        self.assertEqual(program.do("buffer"), 7)

    def test_a_context_that_cannot_time_is_refused(self):
        for driver, why in (
            ([""], "no OpenGL context is current"),
            (["3.2 Model"], "timestamp queries need OpenGL 3.3 or OpenGL ES 3"),
            (["OpenGL ES 2.0", ES[1]], "timestamp queries need OpenGL 3.3 or OpenGL ES 3"),
            (["OpenGL ES 3.0"], "this OpenGL ES lacks GL_EXT_disjoint_timer_query"),
            (["4.6", "", 0], "this GPU has no timestamp counter"),
        ):
            program = self.stages(self.build, *driver, says=why)
            program.timed("stage", 1)
            self.assertEqual((program.settle(), program.do("issued")), ((0, [], 0), 0))
            program.finish()


class Off(Readings, Test):
    build = "off"

    def test_nothing_listens_and_a_scope_is_nothing(self):
        program = self.stages("off")
        program.timed("scope", 1, kind="scope")
        self.assertEqual((program.do("issued"), profiled.listeners()), (0, set()))

    def test_disabled_makes_no_profiler(self):
        self.stages("disabled", says="the program is built with ZONECAST_DISABLE").finish()


class On(Readings, Test):
    build = "on"

    def test_the_viewer_gets_stages_and_scopes(self):
        program = self.stages("on")
        with program.stage("é" * 40, 0x102030):
            program.timed("scope", 10, 0x405060, "scope")
        program.do("frame")
        program.do("finish", 0)
        gpu = self.gpu_of(program)
        self.assertEqual((gpu.name, gpu.api, gpu.ticks, gpu.period), ("model", OPENGL, 1000, 1))
        self.assertEqual(
            [(zone.path, zone.location.color, zone.ticks) for zone in gpu.zones],
            [("é" * 40, 0x102030, [1000, 1010]), ("é" * 40 + "/scope", 0x405060, [1000, 1010])],
        )

    def test_the_viewer_gets_more_than_a_frame_can_list(self):
        program = self.stages("on")
        for _ in range(5):
            program.do("many", 1000)
            program.settle()
        ticks = [zone.ticks for zone in self.gpu_of(program).zones]
        self.assertEqual(ticks, [[at, at + 1] for at in range(1000, 6000)])

    def test_the_clocks_are_compared_every_two_seconds(self):
        program = self.stages("on")
        for _ in range(7):
            program.timed("second", 10**9)
            program.settle()
        self.assertEqual(self.gpu_of(program).syncs, [3 * 10**9 + 1000, 6 * 10**9 + 1000])

    def test_a_pause_stops_only_the_viewers_part(self):
        program = self.stages("on")
        program.do("pause", 1)
        program.timed("paused", 1)
        program.timed("scope", 1, kind="scope")
        self.assertEqual(program.do("issued"), 2)
        program.do("pause", 0)
        program.timed("resumed", 2)
        self.assertEqual(durations(program.settle()), [("paused", 1), ("resumed", 2)])
        self.assertEqual([zone.name for zone in self.gpu_of(program).zones], ["resumed"])

    def test_scopes_follow_the_context_between_threads(self):
        program = self.stages("on")
        program.do("thread")
        program.timed("no context here", 1, kind="scope")
        program.do("frame")
        program.timed("moved", 1, kind="scope")
        program.settle()
        program.do("free")
        program.timed("freed", 1, kind="scope")
        program.do("end")
        program.timed("given away", 1, kind="scope")
        self.assertEqual(program.do("issued"), 2)
        self.assertEqual([zone.name for zone in self.gpu_of(program).zones], ["moved"])


class Mesa(Test):
    def check(self, api):
        self.skip_under("asan tsan", "reports on Mesa's own memory and threads")
        env = {"LIBGL_ALWAYS_SOFTWARE": 1, "MESA_SHADER_CACHE_DISABLE": "true"}
        program = self.stages("mesa", api, env=env)
        if api == "gl":
            self.assertEqual(program.do("bind"), 0)
        started = time.monotonic_ns()
        with program.stage("scene"):
            program.timed("shadows", 5)
            program.timed("light", 20)
        _, (scene, shadows, light), _ = program.settle()
        self.assertEqual(program.do("finish"), 0, "OpenGL has an error")
        self.assertTrue(0 < shadows.duration <= light.offset)
        self.assertTrue(light.offset < light.offset + light.duration <= scene.duration)
        self.assertLess(scene.duration, time.monotonic_ns() - started)

        gpu = self.gpu_of(program)
        self.assertRegex(gpu.name, "llvmpipe|softpipe")
        self.assertEqual(
            [(zone.path, zone.ticks[1] - zone.ticks[0]) for zone in gpu.zones],
            [
                ("scene", scene.duration),
                ("scene/shadows", shadows.duration),
                ("scene/light", light.duration),
            ],
        )

    def test_opengl(self):
        self.check("gl")

    def test_opengl_es(self):
        self.check("es")


if __name__ == "__main__":
    harness.main()
