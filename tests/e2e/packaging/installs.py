"""Installs the last commit as users do, outside the checkout, and profiles programs with it.

It compiles the project three times, so `./dev installs` runs it, and `./dev test` does not.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import harness

CHECKOUT = Path(__file__).resolve().parents[3]
URL = CHECKOUT.as_uri()
HELLO = {"hello": 1, "fibonacci": 21891}
TRACED = {"traced": 3}


class Installs(harness.Test):
    def setUp(self):
        super().setUp()
        self.prefix = self.directory / "prefix"
        self.libdir = self.prefix / "lib"
        self.zonecast = self.prefix / "bin/zonecast"
        self.user = shutil.copytree(Path(__file__).parent / "user", self.directory / "user")
        shutil.copy(CHECKOUT / "examples/hello.c", self.user)

    def sh(self, script, **env):
        """Runs build steps, which take as long as the machine's load makes them."""
        env = os.environ | {"PKG_CONFIG_PATH": self.libdir / "pkgconfig"} | env
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=self.directory,
            env=env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.assertEqual(done.returncode, 0, f"{script}\n{done.stdout[-6000:]}")
        return done.stdout

    def install(self, options="", **env):
        """From the folder `source`, which is gone afterwards."""
        self.sh(
            f"meson setup source/build source --prefix=$PWD/prefix {options}\n"
            "meson install -C source/build; rm -rf source",
            **env,
        )

    def assert_records(self, program, zones, **env):
        record = self.zonecast, "record", "-f", "-o", "run.zcast", "--", self.directory / program
        self.output_of(*record, env=env, stderr=re.compile(r"(zonecast: .*\n){2}"))
        report = json.loads(self.output_of(self.zonecast, "report", "--json", "run.zcast"))
        self.assertEqual({zone["name"]: zone["count"] for zone in report["zones"]}, zones)

    def check_pkg_config(self, **env):
        self.sh(
            """
            cc=${CC:-cc}
            $cc user/hello.c $(pkg-config --cflags --libs zonecast) -o shared
            $cc user/hello.c $(pkg-config --cflags zonecast) -o static \
                $(pkg-config --static --libs zonecast | sed s/-lzonecast/-l:libzonecast.a/)
            $cc -DTRACY_ENABLE user/with_tracy.c -o traced \
                $(pkg-config --cflags --libs zonecast-tracy)
            ${CXX:-c++} -DTRACY_ENABLE -Wall -Wextra -Werror user/with_tracy.cpp -o scoped \
                $(pkg-config --cflags --libs zonecast-tracy)
            $cc user/with_tracy.c $(pkg-config --cflags zonecast-tracy) -o untraced
            """,
            **env,
        )
        self.assert_records("shared", HELLO, LD_LIBRARY_PATH=self.libdir)
        self.assert_records("scoped", TRACED, LD_LIBRARY_PATH=self.libdir)
        self.assert_records("static", HELLO)
        self.assert_records("traced", TRACED, LD_LIBRARY_PATH=self.libdir)
        self.assertNotRegex(self.sh("pkg-config --static --libs zonecast"), "unwind|ssl|dw")

    def check_tracys_names(self):
        folder = Path(self.sh("pkg-config --variable=tracydir zonecast-tracy").strip())
        self.sh(
            f"""
            cc -DTRACY_ENABLE user/with_tracy.c $(pkg-config --cflags zonecast-tracy) -o by-name \
                -L{folder} -lTracyClient -Wl,-rpath,{folder}
            cc user/with_tracy.c -o by-package \
                $(PKG_CONFIG_PATH+=:{folder} pkg-config --cflags --libs tracy)
            """
        )
        self.assert_records("by-name", TRACED)
        self.assert_records("by-package", TRACED, LD_LIBRARY_PATH=self.libdir)
        self.assertTrue(
            (folder / "libTracyClient.so.0.13.1").samefile(self.libdir / "libzonecast.so")
        )

        places = "include", "lib", "lib/cmake", "lib/pkgconfig"
        for path in (path for place in places for path in (self.prefix / place).iterdir()):
            self.assertRegex(path.name, "zonecast|cmake|pkgconfig", "it could replace Tracy's own")

    def check_facade_with_clang(self):
        """The ordinary build checks it with gcc, and only optimised."""
        self.sh(
            f"""
            cp '{Path(__file__).parent}'/facade.c* .
            for build in 'clang -std=c99 facade.c' 'clang++ -std=c++11 facade.cpp'; do
                build+=' -Wall -Wextra -Werror'
                $build $(pkg-config --cflags zonecast)
                $build -DZONECAST_ENABLE $(pkg-config --cflags --libs zonecast)
                $build -DTRACY_ENABLE $(pkg-config --cflags --libs zonecast-tracy)
            done
            """
        )

    def check_cmake(self):
        """In a prefix that has been moved."""
        moved = self.prefix.rename(self.directory / "moved here")
        self.zonecast = moved / "bin/zonecast"
        for way, option in (
            ("component", f"CMAKE_PREFIX_PATH={moved}"),
            ("package", f"Tracy_DIR={moved}/lib/zonecast/tracy"),
            ("fetch", f"FETCHCONTENT_SOURCE_DIR_TRACY={moved}/lib/zonecast/tracy"),
        ):
            self.sh(f"cmake -GNinja -S user -B {way} -DWAY={way} -D'{option}'; ninja -C {way}")
            self.assert_records(f"{way}/with_tracy", TRACED)
        self.assert_records("component/shared", HELLO)
        self.assert_records("component/static", HELLO)

    def test_from_the_dist_archive_with_gcc(self):
        self.sh(
            f"""
            git clone -q {URL} clone
            meson setup clone/build clone
            meson dist -C clone/build --no-tests --formats gztar
            mkdir source
            tar -xf clone/build/meson-dist/zonecast-*.tar.gz -C source --strip-components=1
            rm -rf clone
            """
        )
        self.install("-Dcommand=enabled", CC="gcc")
        for path in (
            "man/man1/zonecast.1",
            "bash-completion/completions/zonecast",
            "zsh/site-functions/_zonecast",
            "fish/vendor_completions.d/zonecast.fish",
            "doc/zonecast/docs/settings.md",
        ):
            self.assertTrue((self.prefix / "share" / path).stat().st_size)
        self.check_pkg_config()
        self.check_tracys_names()
        self.check_cmake()

    def test_from_git_with_clang_and_then_as_a_minimal_subproject(self):
        self.sh(f"git clone -q {URL} source")
        self.install("-Dcommand=enabled --werror", CC="clang")
        self.check_pkg_config(CC="clang", CXX="clang++")
        self.check_facade_with_clang()

        (self.user / "subprojects").mkdir()
        (self.user / "subprojects/zonecast.wrap").write_text(
            f"[wrap-git]\nurl = {URL}\nrevision = HEAD\n"
            "[provide]\ndependency_names = zonecast, zonecast-tracy\n"
        )
        log = self.sh(
            """
            mkdir only
            cp $(pkg-config --path liblz4 libxxhash) only
            export PKG_CONFIG_LIBDIR=$PWD/only PKG_CONFIG_PATH= CMAKE=false
            meson setup embedded user --prefix=$PWD/app --libdir=lib \
                -Dzonecast:werror=true -Dzonecast:openssl=disabled
            meson install -C embedded
            meson setup alone user/subprojects/zonecast -Dopenssl=disabled
            """
        )
        self.assertTrue("The zonecast command is left out" in log)
        features = re.findall(r"(?m)^ +(?:.* command|TLS|.* stacks|.* images) *: (\w+)", log)
        self.assertEqual(features, ["NO"] * 10)
        self.assert_records("app/bin/shared", HELLO, LD_LIBRARY_PATH=self.directory / "app/lib")
        self.assert_records("embedded/static", HELLO)
        self.assert_records("embedded/with_tracy", TRACED)
        self.assertCountEqual(os.listdir(self.directory / "app"), ["bin", "lib"])


if __name__ == "__main__":
    harness.main()
