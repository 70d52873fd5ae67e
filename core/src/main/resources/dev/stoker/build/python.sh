#!/bin/sh
# Starts this node's Python with the pipeline's modules and packages, which are unpacked side by side.
version=PYTHON_VERSION
root=$(cd "${0%/*/*/*}" && pwd)
python=$(command -v "python$version") || python=python3
if [ "$python" = python3 ] && ! python3 -c "import sys; sys.exit('%d.%d' % sys.version_info[:2] != '$version')"; then
  echo "$(uname -n) has no Python $version. Install it on the nodes, or name one of theirs in STOKER_PYTHON." >&2
  exit 1
fi
export PYTHONPATH="$root/stoker-code:$root/stoker-python/start${PYTHONPATH:+:$PYTHONPATH}"
export PYTHONDONTWRITEBYTECODE=1
exec "$python" -s "$@"
