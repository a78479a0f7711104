"""Our headers and library have the names that Tracy's have, and compile without a warning."""

import os
import re
from pathlib import Path

import harness

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[2] / "include"
PATHS = ["-I", INCLUDE, "-I", INCLUDE / "tracy"]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wundef", "-Werror"]

# Tracy's client has these only if it is built for them.
OPTIONAL = {*"startup_profiler shutdown_profiler profiler_started fiber_enter fiber_leave".split()}


class Headers(harness.Test):
    def stock(self, path):
        if not os.environ.get("ZONECAST_STOCK"):
            self.skipTest("the option stock_prefix is empty")
        return Path(os.environ["ZONECAST_STOCK"]) / path

    def compile(self, text, *flags):
        (self.directory / "source.cpp").write_text(text)
        return self.output_of(harness.installed("g++"), *flags, "source.cpp")

    def exported(self, library):
        table = self.output_of(harness.installed("nm"), "-D", "--defined-only", library)
        return set(re.findall(r" T ___tracy_(\w+)", table))

    def test_every_declared_function_is_exported(self):
        text = self.compile("#include <tracy/client/TracyAbi.h>", "-E", *PATHS)
        declared = set(re.findall(r"___tracy_(\w+)\(", text))
        # Tracy 0.14 has 84, without four that 0.13 has.
        self.assertEqual(len(declared), 88)
        self.assertEqual(self.exported(harness.built("client/libzonecast.so")), declared)

    def test_every_function_of_tracys_client_is_exported(self):
        # Its demangler is in no header: a program may supply it, but does not call it.
        theirs = self.exported(self.stock("lib/libTracyClient.so")) - {"demangle"} | OPTIONAL
        self.assertEqual(len(theirs), 71)
        self.assertLessEqual(theirs, self.exported(harness.built("client/libzonecast.so")))

    def test_every_macro_of_tracys_is_defined(self):
        def macros(*flags):
            names = "Tracy.hpp", "TracyC.h", "TracyOpenGL.hpp"
            source = "".join(f"#include <tracy/{name}>\n" for name in names)
            text = self.compile(source, "-E", "-dM", "-DTRACY_FIBERS", *flags)
            return set(re.findall(r"#define ((?:Tracy|Zone|Frame|Lock|Shared)[A-Za-z]*)\b", text))

        for switch in "-DTRACY_ENABLE", "-UTRACY_ENABLE":
            theirs = macros(switch, "-I", self.stock("include/tracy"))
            self.assertGreater(len(theirs), 150)
            missing = theirs - macros(switch, *PATHS)
            # Those of its queues.
            self.assertEqual({n for n in missing if not re.match("Tracy(Lfq|Queue)", n)}, set())

    def test_the_colours_are_tracys(self):
        text = self.stock("include/tracy/common/TracyColor.hpp").read_text()
        colors = re.findall(r"(\w+) = (0x\w+)", text)
        self.assertGreater(len(colors), 600)
        checks = "".join(f'static_assert(tracy::Color::{n} == {v}, "");\n' for n, v in colors)
        self.compile('#include "common/TracyColor.hpp"\n' + checks, "-fsyntax-only", *PATHS)

    def test_each_path_that_programs_include(self):
        paths = [*INCLUDE.glob("tracy/*.h*"), *INCLUDE.glob("tracy/*/*.h*")]
        names = [path.relative_to(root) for path in paths for root in (INCLUDE, INCLUDE / "tracy")]
        self.assertLessEqual({"Tracy.hpp", "tracy/tracy/Tracy.hpp"}, {*map(str, names)})
        source = "".join(f"#include <{name}>\n" for name in names) + "void f() { ZoneScoped; }"
        self.compile(source, "-fsyntax-only", "-DTRACY_ENABLE", "-DTRACY_OPENGL_DISABLE", *PATHS)

    def test_zonecast_disable_switches_them_off(self):
        source = "#include <tracy/Tracy.hpp>\nvoid f() { ZoneScopedN(undeclared); }"
        self.compile(source, "-fsyntax-only", "-DTRACY_ENABLE", "-DZONECAST_DISABLE", *PATHS)

    def check_warnings(self, compiler, source, standards):
        for standard in standards:
            for switch in "-DTRACY_ENABLE", "-UTRACY_ENABLE":
                flags = [f"-std={standard}", switch, "-DNEWER", "-DTRACY_NO_EXIT", *STRICT, *PATHS]
                self.output_of(harness.installed(compiler), "-fsyntax-only", *flags, HERE / source)

    def test_gcc_gives_no_warning(self):
        self.check_warnings("gcc", "macros.c", ["c99", "c2x"])
        self.check_warnings("g++", "macros.cpp", ["c++11", "c++20"])

    def test_clang_gives_no_warning(self):
        self.check_warnings("clang", "macros.c", ["c99", "c2x"])
        self.check_warnings("clang++", "macros.cpp", ["c++11", "c++20"])


if __name__ == "__main__":
    harness.main()
