"""Runs a pipeline's script as `python script.py` would, tied to the driver that started this process.

The arguments are the driver's socket, the script and the script's own. It must work on Python 3.8.
"""

from __future__ import annotations

import contextlib
import functools
import io
import logging
import os
import re
import signal
import socket
import sys
import threading
import traceback
import types
from collections.abc import Callable
from typing import Any

FOLDERS = tuple(os.path.join(folder, "") for folder in os.environ["PYTHONPATH"].split(os.pathsep) if folder)
TRACEBACK = "Traceback (most recent call last):"
DATAFRAME = "count show isEmpty checkpoint localCheckpoint approxQuantile corr cov crosstab freqItems describe summary"
# The methods that can run a query, and for which PySpark gives Spark no call site: by module, then by class.
ACTIONS = {
    "pyspark.sql.dataframe": {"DataFrame": DATAFRAME},
    "pyspark.sql.classic.dataframe": {"DataFrame": DATAFRAME},
    "pyspark.sql.group": {"GroupedData": "pivot"},
    "pyspark.sql.merge": {"MergeIntoWriter": "merge"},
    "pyspark.sql.session": {"SparkSession": "sql"},
    "pyspark.sql.readwriter": {
        "DataFrameWriter": "save insertInto saveAsTable json parquet text csv xml orc jdbc",
        "DataFrameWriterV2": "create replace createOrReplace append overwrite overwritePartitions",
    },
}


def ask(address: str, request: bytes) -> bytes:
    with socket.socket(socket.AF_UNIX) as driver:
        driver.settimeout(None)
        driver.connect(address)
        driver.sendall(request)
        driver.shutdown(socket.SHUT_WR)
        with driver.makefile("rb") as answer:
            return answer.read()


class Input(io.RawIOBase):
    """The command's standard input, of which nothing is taken until the program reads."""

    def __init__(self, address: str) -> None:
        self.address = address

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = ask(self.address, b"input\0%d" % len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)


def obey(pipe: int, main_thread: int) -> None:
    """The driver writes to the pipe to stop the run. The pipe ends when the driver does."""
    while os.read(pipe, 1):
        signal.pthread_kill(main_thread, signal.SIGUSR2)
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt(_: int, frame: types.FrameType | None) -> None:
    """Does what SIGINT would, but not through PySpark's handler, which fails while a call to the JVM is under way."""
    logging.getLogger().addFilter(lambda record: f"{os.sep}py4j{os.sep}" not in record.pathname)
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or str(getattr(handler, "__module__", "")).startswith("pyspark"):
        raise KeyboardInterrupt
    handler(signal.SIGINT, frame)


def with_call_site(action: Callable[..., Any]) -> Callable[..., Any]:
    """Makes an action tell Spark its caller's line, unless the thread has a call site already."""

    @functools.wraps(action)
    def located(*arguments: Any, **options: Any) -> Any:
        pyspark = sys.modules["pyspark"]
        context = getattr(pyspark, "SparkContext", None) and pyspark.SparkContext._active_spark_context
        if context is None or context.getLocalProperty("callSite.short") is not None:
            return action(*arguments, **options)
        frame = sys._getframe()
        while frame.f_back and frame.f_code.co_filename.startswith(("<stoker>", pyspark.__path__[0] + os.sep)):
            frame = frame.f_back
        line = f"{frame.f_code.co_filename}:{frame.f_lineno}"
        try:
            context.setLocalProperty("callSite.short", f"{action.__name__} at {line}")
            # A job's description hides the short form in the log.
            context.setLocalProperty("callSite.long", f"{action.__qualname__}\n{frame.f_code.co_name}({line})")
            return action(*arguments, **options)
        finally:
            # If Spark has gone meanwhile, the action's own outcome is the one to report.
            with contextlib.suppress(Exception):
                context._jsc.clearCallSite()

    return located


class CallSites:
    """A finder of modules that wraps the `ACTIONS` of each as it is imported."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in ACTIONS:
            return None
        later = [finder for finder in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(finder, "find_spec")]
        spec: Any = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader.exec_module = functools.partial(self.load, spec.loader.exec_module, name)
        return spec

    @staticmethod
    def load(execute: Callable[[types.ModuleType], None], name: str, module: types.ModuleType) -> None:
        execute(module)
        # The loader of a zip file serves other modules too.
        for kind, methods in ACTIONS[name].items() if module.__name__ == name else ():
            owner = getattr(module, kind, object)
            for method in vars(owner).keys() & methods.split():
                setattr(owner, method, with_call_site(getattr(owner, method)))


def describe(error: BaseException) -> tuple[str, list[tuple[str, int]]]:
    """What went wrong at the root, and the lines that led there, the innermost last."""
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SystemExit):
        return f"the program exited with status {error.code if isinstance(error.code, int) else 1}", frames
    text = str(error)
    if TRACEBACK in text:
        # A function that failed in a worker comes back as text.
        remote = re.split(r"\n(?:\tat |JVM stacktrace:)", text[text.index(TRACEBACK) :])[0]
        places = list(re.finditer(r'^  File "(.*)", line (\d+).*\n(?:  (?!File ).*\n)*', remote, re.MULTILINE))
        if places:
            return remote[places[-1].end() :], frames + [(place[1], int(place[2])) for place in places]
    cause = getattr(error, "java_exception", None)
    if cause is not None:
        causes = re.findall(r"^(?:Caused by)?: (?:\w+\.)+(.*)", text, re.MULTILINE)
        if causes:
            return causes[-1], frames
    return type(error).__name__ + (f": {text}" if text else ""), frames


def report(address: str, error: BaseException) -> None:
    message, frames = describe(error)
    file, line = next((frame for frame in reversed(frames) if frame[0].startswith(FOLDERS)), ("", 0))
    trace = traceback.format_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
    shown = "".join(part for part in trace if not part.startswith('  File "<stoker>"'))
    fields = ["failure", message, file, str(line), shown]
    ask(address, "\0".join(field.replace("\0", "") for field in fields).encode(errors="replace"))


def main() -> None:
    address, script = sys.argv[1:3]
    del sys.argv[:2]
    # A driver that was started in the background has passed on that SIGINT is to be ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGUSR2, interrupt)
    threading.Thread(target=obey, args=(os.dup(0), threading.get_ident()), name="stoker", daemon=True).start()
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(Input(address)), encoding=sys.stdin.encoding)
    sys.meta_path.insert(0, CallSites())
    process = os.getpid()
    program = sys.modules["__main__"] = types.ModuleType("__main__")
    program.__file__ = script
    try:
        with open(script, "rb") as source:
            code = compile(source.read(), script, "exec", dont_inherit=True)
        exec(code, program.__dict__)
    except BaseException as error:
        exiting = isinstance(error, SystemExit)
        if os.getpid() == process and not (isinstance(error, SystemExit) and error.code in (None, 0)):
            # If this fails, Python shows the error in its own way.
            with contextlib.suppress(Exception):
                report(address, error)
                if not exiting and sys.excepthook is sys.__excepthook__:
                    sys.exit(1)
        raise


main()
