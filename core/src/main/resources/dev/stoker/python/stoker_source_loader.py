"""Makes the interpreter ignore cached bytecode of modules that are not installed packages.

Python takes a `.pyc` file for current if its source has the same size and mtime, which a replaced source can have.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType

# The environment and the shared copy of PySpark are in one directory of the cache.
INSTALLED_DIRECTORIES = (os.path.dirname(sys.prefix) + os.sep, os.path.dirname(os.__file__) + os.sep)
get_cached_code = SourceFileLoader.get_code


def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
    path = self.get_filename(fullname)
    if path.startswith(INSTALLED_DIRECTORIES):
        return get_cached_code(self, fullname)
    return self.source_to_code(self.get_data(path), path)


SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
