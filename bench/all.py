"""Runs every benchmark, one after another, and prints the rows of docs/performance.md. It takes about two hours."""

import subprocess
import sys
from pathlib import Path


def main() -> None:
    failed = []
    for script in sorted(Path(__file__).parent.glob("*.py")):
        if script.name not in ("all.py", "harness.py"):
            print(f"\n## {script.name}\n", flush=True)
            if subprocess.run([sys.executable, "-u", script], check=False).returncode != 0:
                failed.append(script.name)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
