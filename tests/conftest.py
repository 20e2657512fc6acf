"""C programs are built as a user would build them: against `make install`, with pkg-config."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Werror", "-pedantic-errors", "-g"]


class Installed:
    root = ROOT

    def __init__(self, prefix):
        self.prefix = prefix
        self.make_install(f"PREFIX={prefix}")

    @staticmethod
    def make_install(*variables):
        profile = f"PROFILE={os.environ.get('PROFILE', 'dev')}"
        command = ["make", "-f", "ffi/c.mk", "install", profile, *variables]
        subprocess.run(command, cwd=ROOT, check=True)

    def pkg_config(self, *options):
        env = {**os.environ, "PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}
        command = ["pkg-config", *options, "bargein"]
        return shlex.split(subprocess.check_output(command, env=env, text=True))

    def build(self, source, folder, *flags, compiler=("cc", "-std=c99"), static=False):
        program, lib = folder / Path(source).stem, self.prefix / "lib"
        if static:
            found = self.pkg_config("--cflags", "--libs", "--static")
            link = [lib / "libbargein.a" if flag == "-lbargein" else flag for flag in found]
        else:
            link = [*self.pkg_config("--cflags", "--libs"), f"-Wl,-rpath,{lib}"]
        command = [*compiler, *STRICT, *flags, ROOT / source, *link, "-o", program]
        subprocess.run(command, check=True)
        return program


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    return Installed(tmp_path_factory.mktemp("prefix"))
