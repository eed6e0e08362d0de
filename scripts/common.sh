# shellcheck shell=bash
# What the scripts share. It must run on bash 3.2, which macOS ships.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/lakeshift
system=$(uname -s)

CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/target}
case $CARGO_TARGET_DIR in
  /*) ;;
  *) CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR ;;
esac
export CARGO_TARGET_DIR
export LAKESHIFT_BIN=$CARGO_TARGET_DIR/debug/lakeshift
export LAKESHIFT_APP=$CARGO_TARGET_DIR/debug/lakeshift-app

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$1" >&2
  shift
  [ $# -eq 0 ] || printf '       %s\n' "$@" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# Runs a command in the checkout, leaving standard input and output to Lakeshift itself.
in_checkout() { (cd "$root" && "$@" </dev/null >&2); }

# version_at_least FOUND NEEDED compares the major and minor numbers.
version_at_least() {
  local major minor needed_major needed_minor
  IFS=. read -r major minor _ <<<"$1"
  IFS=. read -r needed_major needed_minor _ <<<"$2"
  [ "$major" -gt "$needed_major" ] || { [ "$major" -eq "$needed_major" ] && [ "$minor" -ge "$needed_minor" ]; }
}

require_rust() {
  local needed found
  needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
  # A shell that was open while rustup installed does not have this on its PATH yet.
  has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  has cargo || fail "Lakeshift needs Rust $needed or newer, and cargo is not on the PATH." \
    "Install it from https://rustup.rs and run this again."
  found=$(cd "$root" && rustc --version 2>/dev/null | cut -d' ' -f2) || found=
  if [ -n "$found" ] && version_at_least "$found" "$needed"; then return; fi

  local too_old="Lakeshift needs Rust $needed or newer; this machine has ${found:-no toolchain}."
  has rustup || fail "$too_old" "Update it, or install rustup from https://rustup.rs."
  export RUSTUP_TOOLCHAIN=$needed
  if rustup toolchain list | grep "^${needed}[.-]" >/dev/null; then return; fi
  say "Installing Rust $needed with rustup; your default toolchain stays as it is"
  in_checkout rustup toolchain install "$needed" --profile minimal --no-self-update ||
    fail "$too_old" "rustup could not install it: see its message above."
}

require_node() {
  local found needed="Lakeshift needs Node.js 20.19, or 22.12 or newer, with npm"
  local next_step="Install it from https://nodejs.org and run this again."
  { has node && has npm; } || fail "$needed, and they are not both on the PATH." "$next_step"
  found=$(node --version)
  found=${found#v}
  case $found in
    20.*) version_at_least "$found" 20.19 ;;
    *) version_at_least "$found" 22.12 ;;
  esac || fail "$needed; this machine has $found." "$next_step"
}

missing_debian='' missing_fedora='' missing_arch='' missing_homebrew=''

# want DEBIAN FEDORA ARCH [HOMEBREW] notes a missing package, by its name on each system.
want() {
  missing_debian+=" $1" missing_fedora+=" $2" missing_arch+=" $3" missing_homebrew+=${4:+ $4}
}

want_compiler() {
  # hudi-core generates code from Protocol Buffers while it builds, and imports their standard types.
  protoc --descriptor_set_out=/dev/null google/protobuf/empty.proto 2>/dev/null ||
    want "protobuf-compiler libprotobuf-dev" "protobuf-compiler protobuf-devel" protobuf protobuf
  if [ "$system" != Darwin ]; then
    has cc || want build-essential gcc base-devel
  elif ! xcode-select -p >/dev/null 2>&1; then
    say "Installing Apple's command line tools"
    in_checkout xcode-select --install || true
    fail "Lakeshift needs Apple's command line tools." "Finish their installer, then run this again."
  fi
}

want_web_view() {
  # macOS brings its own.
  [ "$system" != Darwin ] || return 0
  has pkg-config || want pkg-config pkgconf-pkg-config pkgconf
  pkg-config --exists webkit2gtk-4.1 2>/dev/null || want libwebkit2gtk-4.1-dev webkit2gtk4.1-devel webkit2gtk-4.1
  pkg-config --exists dbus-1 2>/dev/null || want libdbus-1-dev dbus-devel dbus
}

want_desktop_tools() {
  has Xvfb || want xvfb xorg-x11-server-Xvfb xorg-server-xvfb
  has xdotool || want xdotool xdotool xdotool
  has xclip || want xclip xclip xclip
  has dbus-run-session || want dbus dbus-daemon dbus
  has gnome-keyring-daemon || want gnome-keyring gnome-keyring gnome-keyring
  has secret-tool || want libsecret-tools libsecret libsecret
  has WebKitWebDriver || want webkit2gtk-driver webkitgtk6.0 webkitgtk-6.0
}

install_with_apt() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  local by_hand="As root, run: apt-get update && apt-get install $*"
  if [ "$(id -u)" -eq 0 ]; then
    say "Installing with apt-get: $*"
  else
    has sudo || fail "Some packages are missing, and there is no sudo to install them." "$by_hand"
    say "Installing with sudo apt-get: $*"
    apt=(sudo "${apt[@]}")
  fi
  # One broken third-party source fails the update, although the packages may still install.
  in_checkout "${apt[@]}" update || say "apt-get update failed; trying the package lists at hand"
  in_checkout "${apt[@]}" install --yes --no-install-recommends "$@" ||
    fail "apt-get could not install the packages." "$by_hand"
}

install_with_homebrew() {
  has brew || fail "These are missing: $*" "Install Homebrew from https://brew.sh and run this again."
  say "Installing with Homebrew: $*"
  in_checkout brew install "$@"
}

# shellcheck disable=SC2086 # Each list is split into its package names.
install_wanted() {
  if [ -z "$missing_debian" ]; then
    return
  elif [ "$system" = Darwin ]; then
    install_with_homebrew $missing_homebrew
  elif has apt-get && has dpkg; then
    install_with_apt $missing_debian
  else
    fail "Some packages are missing. Install them, or your system's equivalents, and run this again." \
      "Fedora:$missing_fedora" "Arch:  $missing_arch" "Debian:$missing_debian"
  fi
  missing_debian='' missing_fedora='' missing_arch='' missing_homebrew=''
}

install_node_modules() {
  say "Installing the npm packages of package-lock.json"
  in_checkout npm ci --no-audit --no-fund
}

update_node_modules() {
  if [ "$root/package-lock.json" -nt "$root/node_modules/.package-lock.json" ]; then install_node_modules; fi
}

# No library may pick up the developer's cloud account, or go looking for one.
use_dummy_cloud() {
  # shellcheck disable=SC2086 # Variable names hold no spaces, and bash 3.2 needs this form.
  unset AWS_PROFILE AWS_SESSION_TOKEN ${!DATABRICKS_*} ${!ARM_*}
  export AWS_EC2_METADATA_DISABLED=true AWS_REGION=us-east-1 AWS_ENDPOINT_URL=http://127.0.0.1:9
  export AWS_ACCESS_KEY_ID=dummy AWS_SECRET_ACCESS_KEY=dummy
  # Nor may a run ask this machine to stay awake.
  export DBUS_SYSTEM_BUS_ADDRESS=unix:path=/nonexistent/no-system-bus
}
