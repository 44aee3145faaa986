#!/usr/bin/env bash
# Finds, downloads or builds iac-ls, and gives its path as the step's `binary` output.
set -euo pipefail

fail() {
  echo "iac-ls: $1" >&2
  exit 2
}

runner_triple() {
  case "$RUNNER_OS-$RUNNER_ARCH" in
    Linux-X64) echo x86_64-unknown-linux-gnu ;;
    Linux-ARM64) echo aarch64-unknown-linux-gnu ;;
    macOS-X64) echo x86_64-apple-darwin ;;
    macOS-ARM64) echo aarch64-apple-darwin ;;
    Windows-X64) echo x86_64-pc-windows-msvc ;;
    *) fail "releases have no binary for $RUNNER_OS $RUNNER_ARCH; leave out 'release' to build one" ;;
  esac
}

verify_checksums() {
  if [ "$RUNNER_OS" = macOS ]; then shasum -a 256 --check; else sha256sum --check; fi
}

download() {
  [[ "$RELEASE" =~ ^v[0-9][0-9A-Za-z.+-]*$ ]] || fail "'release' must be a tag such as v0.1.0"
  local name
  name="iac-ls-${RELEASE#v}-$(runner_triple)"
  gh release download "$RELEASE" --pattern "$name.tar.gz" --pattern SHA256SUMS
  grep -F " $name.tar.gz" SHA256SUMS | verify_checksums || fail "$name.tar.gz does not match its checksum"
  tar -xzf "$name.tar.gz"
  mv "$name" bin
}

build() {
  cargo install --locked --path "$GITHUB_ACTION_PATH/../../../crates/iac-ls" --root . --target-dir target
}

if [ -n "$BINARY" ]; then
  binary=$(command -v -- "$BINARY") || fail "the program that 'binary' names was not found"
else
  cd "$RUNNER_TEMP"
  cd "$(mktemp -d iac-ls.XXXXXX)"
  if [ -n "$RELEASE" ]; then download; else build; fi
  binary="$PWD/bin/iac-ls"
fi
echo "binary=$binary" >>"$GITHUB_OUTPUT"
