# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts: finds the checkout, and installs what Debian or Ubuntu lacks.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# To build and link, and to open a window with or without a graphics card.
PLAY_PACKAGES=(build-essential pkg-config libasound2-dev libudev-dev libvulkan1 mesa-vulkan-drivers
  libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1)
# For the tests that press keys in a real window, and that of the C library.
TEST_PACKAGES=(xvfb xauth xdotool valgrind)
# To build Recast and its bindings, for the benchmark in peers/.
PEER_PACKAGES=(cmake libclang-dev)

# Every crate, with every feature except `snapshot`. That one turns on features of crates under Bevy, which would
# then be built twice, so it is linted and tested by itself.
WORKSPACE=(--workspace --features "bevy_anydown/avian,bevy_anydown/worldgen")
SNAPSHOT=(-p anydown-rapier --features snapshot)

need() {
  if ! command -v cargo >/dev/null; then
    echo "error: cargo was not found. Install Rust 1.95 or later with rustup." >&2
    exit 2
  fi
  # Elsewhere, the README says what to install.
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing the system packages that are missing: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"; } >&2; then
    echo "error: they could not be installed. Install them as root, and run this again." >&2
    exit 2
  fi
}
