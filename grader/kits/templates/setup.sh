#!/usr/bin/env bash
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}

if ! python3 -I -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update
  apt-get install -y python3 python3-venv libseccomp2
fi
python3 -I -m venv "$root/env"
"$root/env/bin/pip" install --quiet "$root"/source/*.whl
# Build the suites now, so that no submission waits for them.
XDG_CACHE_HOME="$root/source/cache" "$root/env/bin/python" -I -m grader.kits.gradescope "$root" --prepare
