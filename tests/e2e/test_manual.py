"""The manual's examples compile, its links lead somewhere, and it leaves nothing out."""

import re

import harness
import recording
from manual import PAGES, ROOT, examples

# What the examples take for granted: the reader's own program.
SURROUNDINGS = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zonecast/gl.h>
#include <zonecast/profiler.h>
#include <zonecast/zonecast.h>
extern int count, percent;
extern int64_t bytes, gpu_clock_now, begin_ticks, end_ticks;
extern float ns_per_tick;
extern size_t size;
extern void *block, *window;
void draw_shadows(void), load_level(void), poll_input(void), step_world(void);
void (*glfwGetProcAddress(const char *name))(void);
int glfwWindowShouldClose(void *window);
void glfwSwapBuffers(void *window);
"""
REQUEST = "struct request { const char *path; uint64_t id; int64_t size; zc_async span; };\n"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def in_files(pattern, *globs):
    paths = [path for each in globs for path in ROOT.glob(each)]
    return {name for path in paths for name in re.findall(pattern, path.read_text())}


class Manual(harness.Test):
    text = "".join(page.read_text() for page in PAGES)

    def test_each_example_in_c_compiles(self):
        found = list(examples("c"))
        self.assertGreater(len(found), 10)
        for page, line, code in found:
            source = SURROUNDINGS + "".join(re.findall(r"(?m)^#include .*\n", code))
            source += REQUEST * ("struct request" in code)
            code = f'#line {line} "{page.name}"\n' + re.sub(r"(?m)^#include .*", "", code)
            source += code if re.search(r"(?m)^void \w+\(", code) else f"void example(void) {{\n{code}}}"
            (self.directory / "example.c").write_text(source)
            self.output_of(
                *(harness.installed("cc"), "-fsyntax-only", "-Wall", "-Wextra", "-Werror"),
                *("-DZONECAST_ENABLE", "-I", ROOT / "include", "example.c"),
            )

    def test_each_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                self.assertTrue(not anchor or anchor in anchors(target), f"{page.name}: #{anchor}")

    def test_each_setting_is_named(self):
        settings = in_files(r'"((?:ZONECAST|TRACY)_[A-Z_]+)"', "client/**/*.c")
        self.assertGreater(len(settings), 20)
        self.assertEqual({name for name in settings if name not in self.text}, set())

    def test_each_command_and_option_is_named(self):
        commands = re.findall(r"(?m)^  ([a-z]+)  ", self.output_of(recording.zonecast(), "--help"))
        self.assertIn("serve", commands)
        for command in commands:
            self.assertIn(f"zonecast {command}", self.text)
            text = self.output_of(recording.zonecast(), command, "--help")
            options = re.findall(r"(?m)^ +(?:-\w, )?(--[a-z-]+)", text)
            self.assertEqual({option for option in options if option not in self.text}, set())


if __name__ == "__main__":
    harness.main()
