# shellcheck shell=bash disable=SC2154 # common.sh and python.sh, sourced first, set system and python_environment.
# Programs from conda-forge that need nothing else. They are pinned for x86-64 Linux alone.

can_pin_programs() { [ "$system $(uname -m)" = "Linux x86_64" ]; }

# A conda package is a zip file around a Zstandard tar file.
unpack_program() {
  "$python_environment/bin/python" - "$@" <<'PYTHON'
import shutil, sys, tarfile, zipfile, zstandard

package, archive, program = sys.argv[1:]
with zstandard.open(zipfile.ZipFile(package).open(archive)) as stream:
    files = tarfile.open(fileobj=stream, mode="r|")
    shutil.copyfileobj(files.extractfile(next(file for file in files if file.name == program)), sys.stdout.buffer)
PYTHON
}

# install_program NAME FILE SUM PINNED_IN takes it from the package that FILE is named for. It needs fetch.sh.
install_program() {
  local name=$1 file=$2 package=${2##*/}
  if [ -x "$file" ]; then return; fi
  say "Fetching $name from conda-forge into ${file%/*}"
  mkdir -p "${file%/*}"
  fetch "https://conda.anaconda.org/conda-forge/linux-64/$package.conda" "$file.$$.conda" "$3" "$4"
  unpack_program "$file.$$.conda" "pkg-$package.tar.zst" "bin/$name" >"$file.$$" || fail "Could not unpack $package."
  rm "$file.$$.conda"
  chmod +x "$file.$$"
  mv "$file.$$" "$file"
}
