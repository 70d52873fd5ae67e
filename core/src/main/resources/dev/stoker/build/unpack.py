"""Unpacks the zip file that holds this module, so that a pipeline's code can open the files beside it.

The real modules are under site-packages/ in it. Each top-level name has a stub beside this module, which calls `load`.
It must work on Python 3.8.
"""

from __future__ import annotations

import atexit
import importlib
import os
import runpy
import shutil
import sys
import tempfile
import zipfile
import zlib

ARCHIVE = os.path.dirname(os.path.abspath(__file__))
folder = ""


def unpack(parent: str) -> str:
    """Several workers may do this at once. The first to finish wins."""
    with zipfile.ZipFile(ARCHIVE) as archive:
        contents = repr([(entry.filename, entry.CRC) for entry in archive.infolist()])
        target = os.path.join(parent, f"modules-{zlib.crc32(contents.encode()):08x}")
        if not os.path.isdir(target):
            aside = tempfile.mkdtemp(dir=parent)
            try:
                archive.extractall(aside)
                os.rename(aside, target)
            except OSError:
                shutil.rmtree(aside)
                if not os.path.isdir(target):
                    raise
    return os.path.join(target, "site-packages")


def use(parent: str) -> None:
    """Puts the unpacked folder in place of the zip file, which Spark adds to the path again for each task."""
    global folder
    folder = folder or unpack(parent)
    others = [entry for entry in sys.path if entry != folder and os.path.basename(entry) != os.path.basename(ARCHIVE)]
    sys.path[:] = [folder, *others]


def load(name: str) -> None:
    """On an executor the zip file is in the application's folder, which Spark cleans up."""
    use(os.path.dirname(ARCHIVE))
    del sys.modules[name]
    importlib.import_module(name)


def run(script: str) -> None:
    parent = tempfile.mkdtemp()
    process = os.getpid()

    @atexit.register
    def clean() -> None:
        if os.getpid() == process:
            shutil.rmtree(parent, ignore_errors=True)

    use(parent)
    runpy.run_path(os.path.join(folder, script), run_name="__main__")
