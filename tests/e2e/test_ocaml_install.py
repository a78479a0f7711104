"""The C library and the OCaml package in an empty prefix, used from another dune project."""

import shutil

import harness
import ocaml

PROJECT = {
    "dune-project": "(lang dune 2.9)",
    "dune": "(executable (name main) (modes byte exe) (libraries zonecast.tracy-client))",
    "main.ml": 'let () = Tracy_client.with_ ~__FILE__ ~__LINE__ "installed" ignore',
}

# In place of the build tree, it puts the prefix in every search path.
WITH_PREFIX = """
export PKG_CONFIG_PATH=$(dirname "$(find "$0" -name zonecast.pc)")
export OCAMLPATH=$0/ocaml${OCAMLLIB:+:$OCAMLLIB}
export CAML_LD_LIBRARY_PATH=$0/ocaml/stublibs${OCAMLLIB:+:$OCAMLLIB/stublibs}
exec "$@"
"""


class Install(ocaml.Test):
    def with_prefix(self, *argv):
        return ocaml.in_tree("run", "sh", "-c", WITH_PREFIX, self.directory / "prefix", *argv)

    def quietly(self, *argv):
        """Runs a build step, which takes as long as the machine's load makes it."""
        process = self.start("sh", "-c", '"$@" >log 2>&1 || { cat log >&2; exit 1; }', "sh", *argv)
        process.popen.wait()
        process.finish()

    def install_c_library(self, prefix):
        staged = self.directory / "staged"
        build = harness.built(".")
        self.quietly("meson", "install", "--no-rebuild", "-C", build, "--destdir", staged)
        (description,) = staged.rglob("zonecast.pc")
        first, rest = description.read_text().split("\n", 1)
        description.write_text(f"prefix={prefix}\n{rest}")
        (staged / first.removeprefix("prefix=/")).rename(prefix)

    def test_another_project_uses_the_installed_package(self):
        prefix, package, project = (self.directory / name for name in ("prefix", "package", "user"))
        self.install_c_library(prefix)

        shutil.copytree(ocaml.SOURCE, package, ignore=shutil.ignore_patterns("_build"))
        dune_there = self.with_prefix("env", "-C", package, "dune")
        self.quietly(*dune_there, "build", "-p", "zonecast", "@install")
        self.quietly(*dune_there, "install", "--prefix", prefix, "--libdir", prefix / "ocaml")
        shutil.rmtree(package)

        project.mkdir()
        for name, text in PROJECT.items():
            (project / name).write_text(text)
        self.quietly(*self.with_prefix("dune", "build", "--root", project))

        built = project / "_build/default"
        for argv in [built / "main.exe"], self.with_prefix("ocamlrun", built / "main.bc"):
            self.assertEqual(self.watch(*argv).zones.paths(), ["installed"])
        self.assertIn(f"=> {prefix}/", self.output_of("ldd", built / "main.exe"))


if __name__ == "__main__":
    harness.main()
