# Sourced by the scripts beside it. It installs what is missing, or prints the command that would.

root=$(cd "$(dirname "$0")/.." && pwd)

# A program, or a file by its absolute path.
have() { command -v "$1" >/dev/null 2>&1 || [ -f "/$1" ]; }

give_up() {
  printf 'funcval: %s\n' "$1" >&2
  exit 1
}

# Takes pairs of a program and the Debian package that has it.
need_programs() {
  missing=
  while [ $# -gt 0 ]; do
    have "$1" || missing="$missing $2"
    shift 2
  done
  [ -n "$missing" ] || return 0
  as_root=
  [ "$(id -u)" = 0 ] || as_root="sudo -n"
  echo "funcval: installing$missing" >&2
  # shellcheck disable=SC2086
  { $as_root apt-get update -q && $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy $missing; } >/dev/null 2>&1 ||
    give_up "cannot install$missing: run 'sudo apt-get update && sudo apt-get install$missing'"
}

# Whether go is one of the releases, which are given as in 1.26.
is_go() {
  version=$(go env GOVERSION 2>/dev/null) || return 1
  for release in "$@"; do
    case $version in go"$release"*) return 0 ;; esac
  done
  return 1
}

# Takes the releases that will do, and by default each that funcval supports.
# Tries the go on PATH, then the toolchain that it can fetch, then conda-forge.
need_go() {
  [ $# -gt 0 ] || set -- 1.26 1.27 1.28
  PATH="$root/.tools/go/bin:$PATH"
  is_go "$@" && return 0
  if have go && fetched=$(GOTOOLCHAIN="go$1.0" go env GOROOT 2>/dev/null); then
    PATH="$fetched/bin:$PATH"
    is_go "$@" && return 0
  fi
  if have micromamba; then
    echo "funcval: installing Go $1 in .tools/go" >&2
    micromamba create -qy -p "$root/.tools/go" -c conda-forge "go-nocgo=$1" >/dev/null && hash -r && is_go "$@" && return 0
  fi
  give_up "Go $1 is needed: install it from https://go.dev/dl/, or run 'micromamba create -p $root/.tools/go -c conda-forge go-nocgo=$1'"
}

# The tests run under the oldest release, and a sample of them under each later one. This sets the root of the newest.
need_all_releases() {
  unset GOTOOLCHAIN
  need_go 1.26
  for toolchain in go1.27.3 go1.28rc1; do
    newest_goroot=$(GOTOOLCHAIN=$toolchain go env GOROOT) ||
      give_up "cannot fetch $toolchain: run 'GOTOOLCHAIN=$toolchain go version' where GOPROXY is in reach"
  done
}

need_build() {
  have node || give_up "Node 20 or later is needed: install it from https://nodejs.org/"
  if [ ! -f "$root/node_modules/.package-lock.json" ] || [ "$root/package-lock.json" -nt "$root/node_modules/.package-lock.json" ]; then
    (cd "$root" && npm ci --no-audit --no-fund --loglevel=error >&2) || give_up "cannot install the npm packages: run 'npm ci'"
  fi
  node "$root/scripts/build.mjs"
}

need_cross_tools() {
  if [ "$(uname -m)" = aarch64 ]; then
    need_programs x86_64-linux-gnu-gcc gcc-x86-64-linux-gnu qemu-x86_64 qemu-user \
      /usr/x86_64-linux-gnu/lib/libc.so libc6-dev-amd64-cross
  else
    need_programs aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu qemu-aarch64 qemu-user \
      /usr/aarch64-linux-gnu/lib/libc.so libc6-dev-arm64-cross
  fi
}
