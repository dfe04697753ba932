"""What students' processes may read, and which of the lecturer's environment they get."""

import os
import re
import site
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from glob import glob
from pathlib import Path
from shutil import rmtree
from tempfile import gettempdir, mkdtemp

from tremaux.grade.scheme import Scheme
from tremaux.process.confinement import Confinement, ConfinementFailed
from tremaux.process.hash_seed import HASH_SEED
from tremaux.process.service import ONE_THREAD
from tremaux.process.supervisor import Child
from tremaux.robot.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_SYSTEM = """
    /bin /sbin /lib* /usr/*bin /usr/lib* /usr/include /usr/share /usr/*-linux-* /usr/local/*bin
    /usr/local/lib* /usr/local/include /usr/local/share /usr/local/go /nix/store /System/Library
    /Library/Fonts /etc/ld.so.* /etc/ld-musl* /etc/localtime /etc/timezone /etc/passwd /etc/group
    /etc/nsswitch.conf /etc/os-release /etc/*_version /etc/mime.types /etc/apache2/mime.types
    /etc/httpd/conf/mime.types /usr/local/etc/mime.types /etc/fonts /etc/java* /etc/python3*
    /etc/matplotlibrc /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf /etc/crypto-policies
    /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat /proc/cgroups
    /sys/devices/system/cpu /sys/devices/system/node /sys/fs/cgroup /sys/kernel/mm
"""
_OF_A_PYTHON = "bin", "lib", "lib64", "Scripts", "pyvenv.cfg"
_SEARCH_PATHS = "PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"
_PASSED_ON = re.compile(
    r"LANG|LC_\w+|TZ|PYTHONHOME|JAVA_HOME|CLASSPATH|CC|CXX|CPATH|LIBRARY_PATH|SDKROOT|DEVELOPER_DIR"
    r"|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|INCLUDE|LIB|LIBPATH|PROCESSOR_ARCHITECTURE"
    r"|PROGRAMFILES.*|PROGRAMDATA|NUMBER_OF_PROCESSORS"
)
_OWN_FOLDER = "HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"
_FIXED = {
    **ONE_THREAD,
    **HASH_SEED,
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "MPLBACKEND": "Agg",
}
_TRIAL_S = 120


@dataclass(frozen=True)
class Sandbox:
    scratch: Path
    """Holds a folder for each student while they are graded."""
    shared: Confinement
    """What is the same for all of them."""

    def confinement(self, work: Path, home: Path) -> Confinement:
        environment = self.shared.environment | dict.fromkeys(_OWN_FOLDER, str(home))
        writable = [str(work), str(home), os.devnull]
        return self.shared._replace(writable=writable, environment=environment)

    def unenforced(self) -> "Sandbox":
        """A copy that confines nothing. It has our whole PATH, since any program may now be run."""
        environment = self.shared.environment | {"PATH": os.environ.get("PATH", os.defpath)}
        return replace(self, shared=self.shared._replace(enforced=False, environment=environment))

    def why_unenforceable(self) -> str:
        """Empty if a trial shows that this system can confine a student."""
        if sys.platform != "linux":
            return "it needs Linux"
        try:
            trial = Child([sys.executable, "-S", "-c", ""], confinement=self.shared, talks=False)
        except (ConfinementFailed, OSError) as error:
            return str(error).rstrip(".")
        ending = trial.close(_TRIAL_S)
        return "" if ending.exit_code == 0 else f"a confined Python {ending}"


@contextmanager
def open_sandbox(scheme: Scheme, private: Sequence[Path] = ()) -> Iterator[Sandbox]:
    """Students can read no folder that holds one of `private`, the home or the working folder."""
    own = Path.cwd(), Path(os.path.expanduser("~")), Path(gettempdir())  # noqa: PTH111
    resolved, ours = [path.resolve() for path in (*own, *private)], _tremaux()
    secret = [path for path in resolved if not any(map(path.is_relative_to, ours))]
    hidden = {folder for path in secret for folder in (path, *path.parents)}
    for path in scheme.readable:
        if path.resolve() in hidden:
            raise InputError(
                f"{path} cannot be readable: it holds the submissions, the mazes, the marks, or "
                "your own folders. Name only what students need."
            )
    with temporary_folder() as scratch:
        wanted = (*_system(), *_python(), *ours, *scheme.readable, *_named_by(scheme))
        readable = [
            path for path in dict.fromkeys(p.resolve() for p in wanted) if path not in hidden
        ]
        environment = _environment(readable)
        if sys.platform == "linux" and _PACKAGE.parent.resolve() not in readable:
            # A checkout may hold more than Tremaux, so Python is shown a folder with only that.
            (library := scratch / "library").mkdir()
            (library / _PACKAGE.name).symlink_to(_PACKAGE)
            readable.append(library)
            searched = filter(None, [str(library), environment.get("PYTHONPATH")])
            environment["PYTHONPATH"] = os.pathsep.join(searched)
        names = [*map(str, readable), "/proc/self"]
        yield Sandbox(scratch, Confinement(names, [], environment, int(scheme.disk_limit_mb * 1e6)))


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    folder = Path(mkdtemp(prefix="tremaux-grade-", dir=parent)).resolve()
    try:
        yield folder
    finally:
        with suppress(RecursionError):  # a student can nest folders without end
            rmtree(folder, ignore_errors=True)


def _system() -> Iterator[Path]:
    yield from (Path(path) for pattern in _SYSTEM.split() for path in glob(pattern))  # noqa: PTH207
    yield from _folders_in("SYSTEMROOT")
    yield from _folders_in("LD_LIBRARY_PATH")


def _python() -> Iterator[Path]:
    """The interpreter and its libraries, but not the script's folder, nor Tremaux's checkout."""
    for prefix in map(Path, {sys.prefix, sys.base_prefix}):
        yield from (prefix / name for name in _OF_A_PYTHON)
        if (prefix / "conda-meta").is_dir():
            yield prefix
    for entry in map(Path, sys.path[not sys.flags.safe_path :]):
        if entry.resolve() != _PACKAGE.parent.resolve() or entry.name.endswith("-packages"):
            yield entry
    yield Path(sys.executable)


def _tremaux() -> list[Path]:
    """In a checkout, four of its folders lie beside the package."""
    names = "robot", "sim", "firmware_bridge", "configs"
    folders = (_PACKAGE / n if (_PACKAGE / n).is_dir() else _PACKAGE.parent / n for n in names)
    return [path.resolve() for path in (_PACKAGE, *folders)]


def _named_by(scheme: Scheme) -> Iterator[Path]:
    """What the commands name in full, such as a script or -I/a/folder of the lecturer's."""
    words = re.findall(r"""["']([^"']+)["']|([^\s;&|<>=:"']+)""", f"{scheme.build} {scheme.run}")
    paths = (Path(quoted or re.sub(r"^-\w+", "", plain)) for quoted, plain in words)
    return (path for path in paths if path.is_absolute() and os.path.exists(path))  # noqa: PTH110


def _folders_in(variable: str) -> list[Path]:
    folders = map(Path, os.environ.get(variable, "").split(os.pathsep))
    return [folder for folder in folders if folder.is_absolute()]


def _environment(readable: list[Path]) -> dict[str, str]:
    environment = {name: text for name, text in os.environ.items() if _PASSED_ON.fullmatch(name)}
    for name in _SEARCH_PATHS:
        folders = _folders_in(name)
        if name == "PATH":  # ours may hold only folders of links, which a student cannot read
            folders = [Path(sys.executable).parent, *folders, Path("/usr/bin"), Path("/bin")]
        usable = [f for f in folders if any(map(f.resolve().is_relative_to, readable))]
        if usable:
            environment[name] = os.pathsep.join(map(str, usable))
    return environment | _FIXED | {"PYTHONUSERBASE": site.getuserbase()}
