"""<zonecast/profiler.h>. That it compiles without a warning is checked by the build."""

import itertools

import harness
import profiled

LANGUAGES = ("c", "cpp")


def program(mode, language):
    return harness.built(f"tests/e2e/packaging/facade-{mode}-{language}")


class Facade(profiled.Test):
    def capture(self, mode, language):
        process = self.start(program(mode, language))
        self.assertEqual(process.read_line(), "evaluated=12 open=1")
        return self.finish(process, self.attach())

    def test_either_switch_records_every_macro(self):
        for mode, language in itertools.product(("tracy", "on"), LANGUAGES):
            with self.subTest(mode=mode, language=language):
                capture = self.capture(mode, language)
                self.assertCountEqual(
                    [(zone.track.name, zone.path, zone.lines) for zone in capture.zones],
                    [
                        ("renderer", "outer", ["text"]),
                        ("renderer", "outer/stage", []),
                        ("renderer", "outer/stage/scope", []),
                        ("fiber", "job", []),
                    ],
                )
                self.assertTrue(all(zone.end and not zone.stack for zone in capture.zones))
                self.assertEqual(capture.zones.named("stage")[0].location.function, "with_stages")
                self.assertEqual(
                    [(message.text, message.color) for message in capture.messages],
                    [("copied", None), ("literal", None), ("colored", 0x123456)],
                )
                self.assertEqual(len(capture.frames["Frame"].marks), 1)
                self.assertEqual(capture.gpus, {})

    def test_tracy_callstack_gives_stacks(self):
        for language in LANGUAGES:
            with self.subTest(language):
                capture = self.capture("stacks", language)
                self.assertTrue(capture.zones.named("outer")[0].stack)
                self.assertEqual([bool(message.stack) for message in capture.messages], [True] * 3)

    def test_off_evaluates_arguments_and_needs_no_library(self):
        for mode, language in itertools.product(("off", "disabled"), LANGUAGES):
            with self.subTest(mode=mode, language=language):
                path = program(mode, language)
                self.assertEqual(self.output_of(path), "evaluated=12 open=0\n")
                self.assertNotIn(
                    "zonecast.so", self.output_of(harness.installed("readelf"), "-d", path)
                )


if __name__ == "__main__":
    harness.main()
