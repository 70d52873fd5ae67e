"""Prints, for each file named on the command line that does not compile, its index, the line and the error."""

import sys

for index, path in enumerate(sys.argv[1:]):
    with open(path, "rb") as file:
        try:
            compile(file.read(), path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line: int = getattr(error, "lineno", 0) or 0
            message = " ".join(str(getattr(error, "msg", error)).split())
            print(index, line, f"{type(error).__name__}: {message}", sep="\t")
