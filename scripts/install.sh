#!/bin/sh
# Installs the cartoon binary for this machine. All work is in functions, so a script that was cut short does nothing.
set -eu

# scripts/release.ts fills these in.
released_version=
released_base_url=

usage() {
  cat <<'TEXT'
Usage: install.sh [--version VERSION] [--dir FOLDER] [--base-url URL]

  --version VERSION  The version to install            (CARTOON_VERSION)
  --dir FOLDER       Where to put it: ~/.local/bin     (CARTOON_INSTALL_DIR)
  --base-url URL     Where SHA256SUMS and the archives (CARTOON_BASE_URL)
                     are. {version} in it is filled in.
TEXT
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit "${2:-1}"
}

has() {
  command -v "$1" >/dev/null 2>&1
}

read_options() {
  version=${CARTOON_VERSION:-}
  dir=${CARTOON_INSTALL_DIR:-${HOME:+$HOME/.local/bin}}
  base_url=${CARTOON_BASE_URL:-$released_base_url}
  while [ $# -gt 0 ]; do
    option=${1%%=*}
    case $option in
      -h | --help) usage && exit ;;
      --version | --dir | --base-url) ;;
      *) fail "unknown option $1; try --help" 2 ;;
    esac
    if [ "$option" = "$1" ]; then
      [ $# -gt 1 ] || fail "$option needs a value" 2
      shift
      value=$1
    else
      value=${1#*=}
    fi
    shift
    case $option in
      --version) version=$value ;;
      --dir) dir=$value ;;
      --base-url) base_url=$value ;;
    esac
  done
  version=${version:-$released_version}
  version=${version#v}
  [ -n "$dir" ] || fail "there is no folder to install into: pass --dir or set CARTOON_INSTALL_DIR" 2
  [ -n "$base_url" ] || fail "this copy knows no release address: pass --base-url or set CARTOON_BASE_URL" 2
  case $dir in /*) ;; *) dir=$PWD/$dir ;; esac
  case $base_url in
    *'{version}'*)
      [ -n "$version" ] || fail "the address needs a version: pass --version or set CARTOON_VERSION" 2
      base_url=${base_url%%'{version}'*}$version${base_url#*'{version}'}
      ;;
  esac
  base_url=${base_url%/}
}

pick_platform() {
  case $(uname -m) in
    x86_64 | amd64) cpu=x64 ;;
    aarch64 | arm64) cpu=arm64 ;;
    *) fail "there is no binary for the processor $(uname -m)" ;;
  esac
  case $(uname -s) in
    Linux)
      platform=linux-$cpu
      if ldd --version 2>&1 | grep -q musl; then platform=$platform-musl; fi
      ;;
    Darwin)
      # A shell under Rosetta reports x86_64.
      if [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then cpu=arm64; fi
      platform=darwin-$cpu
      ;;
    *) fail "this script is for Linux and macOS, not $(uname -s); on Windows use npm or the zip archive" ;;
  esac
}

download() {
  if has curl; then
    curl -fsSL -o "$work/$1" "$base_url/$1"
  elif has wget; then
    wget -q -O "$work/$1" "$base_url/$1"
  else
    fail "curl or wget is needed"
  fi || fail "could not download $base_url/$1"
}

sha256() {
  if has sha256sum; then
    sha256sum
  elif has shasum; then
    shasum -a 256
  else
    fail "sha256sum or shasum is needed"
  fi
}

# Sets archive and expected from SHA256SUMS. Without a version, the one that is listed there is taken.
pick_archive() {
  # BusyBox's xz, which cannot read these archives, knows no --version.
  if xz --version >/dev/null 2>&1; then format=xz unpack=xz; else format=gz unpack=gzip; fi
  while read -r expected archive; do
    case $archive in
      */*) ;;
      "cartoon-$version-$platform.tar.$format") return ;;
      cartoon-*-"$platform.tar.$format") [ -n "$version" ] || return 0 ;;
    esac
  done <"$work/SHA256SUMS"
  fail "$base_url/SHA256SUMS lists no cartoon ${version:+$version }for $platform"
}

main() {
  read_options "$@"
  pick_platform
  [ ! -d "$dir/cartoon" ] || fail "$dir/cartoon is a folder"
  # Beside its target, the new file is on the same file system, and one rename installs it.
  work=$(mkdir -p "$dir" && mktemp -d "$dir/.cartoon.XXXXXX") || fail "cannot write to $dir; choose another with --dir"
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  download SHA256SUMS
  pick_archive
  download "$archive"
  actual=$(sha256 <"$work/$archive")
  [ "${actual%% *}" = "$expected" ] || fail "$archive does not match its checksum; nothing was installed"
  "$unpack" -dc <"$work/$archive" | tar -xof - -C "$work" cartoon || fail "could not unpack $archive"
  chmod 755 "$work/cartoon"
  case $platform in *-musl) hint="; it needs libstdc++" ;; *) hint= ;; esac
  installed=$("$work/cartoon" --version </dev/null) || fail "the binary for $platform does not start here$hint"
  mv -f "$work/cartoon" "$dir/cartoon"

  printf 'Installed %s as %s\n' "$installed" "$dir/cartoon"
  case :$PATH: in *:"$dir":*) ;; *) printf 'Add %s to your PATH.\n' "$dir" ;; esac
}

{ main "$@"; }
