"""Tracy's own capture tool, through crashes, its own death, and the limits of a viewer."""

from signal import SIGABRT, SIGSEGV

import harness
import hosting
import test_tracy_tools
from hosting import CRASH_SETTINGS
from test_tracy_tools import paths


class Faults:
    def test_a_crash(self):
        for function, number in ("write_nowhere", SIGSEGV), ("call_abort", SIGABRT):
            with self.subTest(function):
                (self.directory / "out.tracy").unlink(missing_ok=True)
                puppet = self.puppet(**CRASH_SETTINGS)
                capture = self.start_capture(puppet)
                puppet.do("begin", "open")
                puppet.do("noise", 100)
                puppet.do("message", "last words")
                puppet.write_line(function)
                puppet.finish(-number)
                self.assertNotIn("failure", capture.finish())
                self.assertEqual(paths(self.zones()), {"open": 1, "open/noise": 100})
                self.assertEqual(self.messages(), ["last words"])

    def test_the_next_viewer_has_all_that_a_killed_one_had(self):
        puppet = self.puppet()
        killed = self.start_capture(puppet)
        puppet.do("noise", 500)
        killed.kill()
        puppet.wait_for_connected(False)
        puppet.do("noise", 500)
        self.finish_capture(puppet, self.start_capture(puppet))
        self.assertEqual(paths(self.zones()), {"noise": 1000})

    def test_a_text_that_is_too_long_and_thousands_of_threads(self):
        puppet = self.puppet()
        capture = self.start_capture(puppet)
        puppet.do("message", "x" * 100000)
        puppet.do("repeat", 2000, "in_thread", "noise", 1)
        self.finish_capture(puppet, capture)
        self.assertEqual(self.messages(), ["x" * 65532 + "…"])
        self.assertEqual(paths(self.zones()), {"noise": 2000})


for version in "0.11.1", "0.12.2", "0.13.1", "0.14.0":
    name = "Tracy" + version.replace(".", "_")
    bases = Faults, test_tracy_tools.Driving, hosting.Test
    globals()[name] = type(name, bases, {"version": version})

if __name__ == "__main__":
    harness.main()
