# shellcheck shell=bash disable=SC2154 # common.sh and python.sh, sourced first, set cache, system and python_environment.
# The object stores of tests/stores: MinIO and Azurite. They are installed into the cache, and the tests start them.

minio_package=minio-server-2025.01.20.14.49.07-hbcca054_1
minio_sum=64ec235861580506d91aea596e7459afe2587322567246a35b247318606db43b
azurite_version=3.35.0

can_pin_minio() { [ "$system $(uname -m)" = "Linux x86_64" ]; }

want_stores() {
  if [ "$system" = Darwin ] && ! has minio; then want minio minio minio minio; fi
}

# A conda package is a zip file around a Zstandard tar file. MinIO is one program in it, and needs nothing else.
unpack_minio() {
  "$python_environment/bin/python" - "$1" "pkg-$minio_package.tar.zst" <<'PYTHON'
import shutil, sys, tarfile, zipfile, zstandard

with zstandard.open(zipfile.ZipFile(sys.argv[1]).open(sys.argv[2])) as stream:
    files = tarfile.open(fileobj=stream, mode="r|")
    shutil.copyfileobj(files.extractfile(next(file for file in files if file.name == "bin/minio")), sys.stdout.buffer)
PYTHON
}

install_minio() {
  if ! can_pin_minio; then
    LAKESHIFT_TEST_MINIO=$(command -v minio) ||
      fail "The tests need MinIO, and install it only on x86-64 Linux and on macOS." \
        "Put conda-forge's minio-server, or another build from 2025 or later, on the PATH and run this again."
    return
  fi
  LAKESHIFT_TEST_MINIO=$cache/stores/$minio_package
  if [ -x "$LAKESHIFT_TEST_MINIO" ]; then return; fi
  local package=$LAKESHIFT_TEST_MINIO.$$.conda program=$LAKESHIFT_TEST_MINIO.$$
  say "Fetching MinIO from conda-forge into $cache/stores"
  fetch "https://conda.anaconda.org/conda-forge/linux-64/$minio_package.conda" "$package" "$minio_sum" scripts/stores.sh
  unpack_minio "$package" >"$program" || fail "Could not unpack $package."
  rm "$package"
  chmod +x "$program"
  mv "$program" "$LAKESHIFT_TEST_MINIO"
}

install_azurite() {
  local folder=$cache/stores/azurite-$azurite_version
  LAKESHIFT_TEST_AZURITE=$folder/node_modules/.bin/azurite-blob
  if [ -f "$folder/installed" ]; then return; fi
  say "Installing Azurite with npm into $folder"
  mkdir -p "$folder"
  npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel=error --save-exact \
    "azurite@$azurite_version" </dev/null >&2 || fail "npm could not install Azurite."
  touch "$folder/installed"
}

# It needs the Python environment, and fetch.sh.
install_stores() {
  mkdir -p "$cache/stores"
  install_minio
  install_azurite
  export LAKESHIFT_TEST_MINIO LAKESHIFT_TEST_AZURITE
}
