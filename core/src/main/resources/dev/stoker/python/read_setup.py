"""Prints what a setup.py requires, as lines of tab-separated fields, and builds nothing.

`read FILE` runs it with stand-ins for setuptools. `describe FILE` also prints what its wheel would hold.
`compile FILE` only looks for a syntax error.
"""

from __future__ import annotations

import configparser
import fnmatch
import glob
import os
import sys
import traceback
import types
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from typing import Any

ACTION = sys.argv[1]
TEST_EXTRAS = ("test", "tests", "testing", "dev")
NOT_PACKAGES = ("test", "tests", "docs", "build", "dist")
HEADERS = {
    "description": "Summary",
    "url": "Home-page",
    "author": "Author",
    "author_email": "Author-email",
    "license": "License",
    "python_requires": "Requires-Python",
}
given: dict[str, Any] = {}
opened: list[str] = []


class Anything(list):  # type: ignore[type-arg]
    """Stands in for a function, a command class or a list of packages."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__()


def find(where: Any, exclude: Iterable[str], include: Iterable[str], needs_init: bool) -> list[str]:
    found = []
    for folder, inner, _ in os.walk(where, followlinks=True):
        inner[:] = [
            name
            for name in sorted(inner)
            if "." not in name
            and name != "__pycache__"
            and (not needs_init or os.path.isfile(os.path.join(folder, name, "__init__.py")))
        ]
        for name in inner:
            package = os.path.relpath(os.path.join(folder, name), where).replace(os.sep, ".")
            if any(fnmatch.fnmatchcase(package, each) for each in include) and not any(
                fnmatch.fnmatchcase(package, each) for each in exclude
            ):
                found.append(package)
    return found


def find_packages(where: Any = ".", exclude: Iterable[str] = (), include: Iterable[str] = ("*",)) -> list[str]:
    return find(where, exclude, include, True)


def find_namespace_packages(
    where: Any = ".", exclude: Iterable[str] = (), include: Iterable[str] = ("*",)
) -> list[str]:
    return find(where, exclude, include, False)


class StandIn(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name in ("find_packages", "find_namespace_packages") and ACTION == "describe":
            return globals()[name]
        return given.update if name == "setup" else Anything


class Importer:
    def find_spec(self, name: str, *rest: Any) -> ModuleSpec | None:
        wanted = name.split(".")[0] in ("setuptools", "distutils", "wheel")
        return ModuleSpec(name, self, is_package=True) if wanted else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> types.ModuleType:
        return StandIn(spec.name)

    def exec_module(self, module: types.ModuleType) -> None:
        pass


def note_file(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and isinstance(arguments[0], (str, os.PathLike)):
        opened.append(os.path.abspath(arguments[0]))


def requirements(value: Any) -> Iterator[str]:
    for item in [value] if isinstance(value, str) else value or []:
        for line in str(item).lstrip("\ufeff").splitlines():
            text = line.split(" #")[0].strip()
            if text and not text.startswith("#"):
                yield text.replace("\t", " ")


def folder_of(package: str) -> str:
    places = given.get("package_dir") or {}
    names = package.split(".") if package else []
    for count in range(len(names), -1, -1):
        if ".".join(names[:count]) in places:
            return os.path.join(places[".".join(names[:count])], *names[count:])
    return os.path.join(".", *names)


def contents() -> Iterator[tuple[str, ...]]:
    if "packages" not in given and "py_modules" not in given:
        # As setuptools does when it is told nothing: the packages, or else the modules.
        others = [f"{name}{more}" for name in NOT_PACKAGES for more in ("", ".*")]
        given["packages"] = find_namespace_packages(folder_of(""), others)
        if not given["packages"]:
            files = glob.glob(os.path.join(glob.escape(folder_of("")), "*.py"))
            given["py_modules"] = {os.path.basename(file)[:-3] for file in files} - {"setup", "conftest"}
    for key in ("ext_modules", "scripts", "cmdclass", "exclude_package_data"):
        if given.get(key):
            yield "unsupported", f"`{key}`"
    if given.get("include_package_data") and os.path.exists("MANIFEST.in"):
        yield "unsupported", "MANIFEST.in"
    data = given.get("package_data") or {}
    for package in given.get("packages") or []:
        folder = folder_of(package)
        for pattern in ["*.py", *data.get("", []), *data.get("*", []), *data.get(package, [])]:
            for file in glob.glob(os.path.join(glob.escape(folder), pattern), recursive=True):
                if os.path.isfile(file):
                    path = os.path.join(package.replace(".", "/"), os.path.relpath(file, folder))
                    yield "module", os.path.normpath(path), os.path.abspath(file)
    for module in given.get("py_modules") or []:
        package, _, name = module.rpartition(".")
        file = os.path.join(folder_of(package), name + ".py")
        if os.path.isfile(file):
            yield "module", module.replace(".", "/") + ".py", os.path.abspath(file)
    for entry in given.get("data_files") or []:
        folder, files = ("", [entry]) if isinstance(entry, str) else entry
        for file in files:
            path = os.path.normpath(os.path.join("/", folder, os.path.basename(file)))
            yield "data", path.lstrip("/"), os.path.abspath(file)


def description() -> Iterator[tuple[str, ...]]:
    for key in ("name", "version"):
        yield key, str(given.get(key) or "")
    for key, header in HEADERS.items():
        if given.get(key):
            yield "metadata", f"{header}: {given[key]}"
    for text in requirements(given.get("install_requires")):
        yield "metadata", f"Requires-Dist: {text}"
    for extra, value in (given.get("extras_require") or {}).items():
        if extra not in TEST_EXTRAS:
            yield "extra", extra
        yield "metadata", f"Provides-Extra: {extra}"
        for text in requirements(value):
            name, _, marker = text.partition(";")
            condition = f"({marker.strip()}) and " if marker else ""
            yield "metadata", f'Requires-Dist: {name}; {condition}extra == "{extra}"'
    points = given.get("entry_points") or {}
    if not isinstance(points, str):
        points = [line for group in sorted(points) for line in (f"[{group}]", *requirements(points[group]))]
    for line in requirements(points):
        yield "entry", " = ".join(half.strip() for half in line.split("=", 1))
    yield from contents()


def main(action: str, script: str) -> None:
    answer = sys.stdout
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    try:
        with open(script, "rb") as source:
            code = compile(source.read(), script, "exec")
        if action == "compile":
            return
        sys.meta_path.insert(0, Importer())
        sys.path.insert(0, os.path.dirname(script))
        sys.argv = [script, "egg_info"]
        sys.addaudithook(note_file)
        exec(code, {"__name__": "__main__", "__file__": script})
        config = configparser.ConfigParser(interpolation=None)
        config.read("setup.cfg", encoding="utf-8-sig")
        for fields in list(description()) if action == "describe" else []:
            print(*(field.replace("\t", " ").replace("\n", " ") for field in fields), sep="\t", file=answer)
    except BaseException as failure:
        lines = [frame.lineno for frame in traceback.extract_tb(failure.__traceback__) if frame.filename == script]
        line = lines[-1] if lines else getattr(failure, "lineno", 0)
        text = failure.msg if isinstance(failure, SyntaxError) else failure
        print("error", line or 0, f"{type(failure).__name__}: {text}".splitlines()[0], sep="\t", file=answer)
        return
    extras = given.get("extras_require") or {}
    uses = {
        "RUN": [given.get("install_requires", config.get("options", "install_requires", fallback=""))],
        "TEST": [given.get("tests_require")]
        + [extras.get(name, config.get("options.extras_require", name, fallback="")) for name in TEST_EXTRAS],
    }
    for use, values in uses.items():
        for value in values:
            for text in requirements(value):
                print(use, text, sep="\t", file=answer)
    for path in sorted(set(opened)):
        if not path.startswith(sys.base_prefix + os.sep + "lib"):
            print("file", path, sep="\t", file=answer)


main(ACTION, sys.argv[2])
