#!/usr/bin/env bash
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}

is_ready() {
  python3 -I -c 'import ctypes, ensurepip, sys; ctypes.CDLL("libseccomp.so.2"); sys.exit(sys.version_info < (3, 10))' 2>/dev/null
}

if ! is_ready && command -v apt-get >/dev/null; then
  apt-get update
  apt-get install -y python3 python3-venv libseccomp2
fi
if ! is_ready; then
  echo "This autograder needs Python 3.10 or newer, and libseccomp. Choose the base image Ubuntu 22.04, or a later Ubuntu." >&2
  exit 2
fi
python3 -I -m venv "$root/env"
"$root/env/bin/pip" install --quiet "$root"/source/*.whl
# Build the suites now, so that no submission waits for them.
XDG_CACHE_HOME="$root/source/cache" "$root/env/bin/python" -I -m grader.kits.gradescope "$root" --prepare
