# shellcheck shell=bash disable=SC2154 # common.sh, sourced first, sets root and cache.
# The Python environment of the tests. It lives in the cache; nothing is added to the system's Python.

python_environment=$cache/python

# Prints a Python on which every pinned package installs without a compiler, and that can make an environment.
find_python() {
  local candidate
  for candidate in python3 python3.14 python3.13 python3.12 python3.11 \
    "$cache"/interpreters/*/bin/python3; do
    if "$candidate" -c 'import ensurepip, sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null; then
      printf '%s\n' "$candidate"
      return
    fi
  done
  return 1
}

want_python() {
  find_python >/dev/null || python3 -c 'import ensurepip' 2>/dev/null ||
    want python3-venv python3 python python@3.13
}

# For a system whose own Python is too old or too new.
download_python() {
  say "Installing uv, and with it Python 3.13, into $cache"
  python3 -m venv --clear "$cache/uv"
  "$cache/uv/bin/python" -m pip install --quiet --disable-pip-version-check uv
  "$cache/uv/bin/uv" python install --no-bin --install-dir "$cache/interpreters" 3.13 ||
    fail "The tests need Python 3.11 to 3.14." "Install one of them and run this again."
}

install_python_environment() {
  local pins=$root/tests/requirements.txt installed=$python_environment/requirements.txt
  # An upgrade of the system's Python can break an environment whose pins still match.
  if cmp -s "$pins" "$installed" && "$python_environment/bin/python" -c 'import pytest' 2>/dev/null; then
    return
  fi
  find_python >/dev/null || download_python
  say "Installing the Python packages of tests/requirements.txt into $python_environment"
  "$(find_python)" -m venv --clear "$python_environment"
  "$python_environment/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$pins"
  cp "$pins" "$installed"
}
