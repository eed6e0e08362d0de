# shellcheck shell=bash disable=SC2154 # common.sh, sourced first, sets cache and system.
# The object stores of tests/stores: MinIO and Azurite. They are installed into the cache, and the tests start them.

minio_package=minio-server-2025.01.20.14.49.07-hbcca054_1
minio_sum=64ec235861580506d91aea596e7459afe2587322567246a35b247318606db43b
azurite_version=3.35.0

want_stores() {
  if [ "$system" = Darwin ] && ! has minio; then want minio minio minio minio; fi
}

install_minio() {
  if ! can_pin_programs; then
    LAKESHIFT_TEST_MINIO=$(command -v minio) ||
      fail "The tests need MinIO, and install it only on x86-64 Linux and on macOS." \
        "Put conda-forge's minio-server, or another build from 2025 or later, on the PATH and run this again."
    return
  fi
  LAKESHIFT_TEST_MINIO=$cache/stores/$minio_package
  install_program minio "$LAKESHIFT_TEST_MINIO" "$minio_sum" scripts/stores.sh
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

# It needs the Python environment, fetch.sh and conda.sh.
install_stores() {
  mkdir -p "$cache/stores"
  install_minio
  install_azurite
  export LAKESHIFT_TEST_MINIO LAKESHIFT_TEST_AZURITE
}
