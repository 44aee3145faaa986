#!/usr/bin/env bash
# Runs every check that was asked for, and exits with the worst status.
set -euo pipefail

require_switch() {
  if [ "$2" != true ] && [ "$2" != false ]; then
    echo "iac-ls: '$1' must be true or false" >&2
    exit 2
  fi
}
require_switch fetch "$FETCH"
require_switch fail-on-skipped "$FAIL_ON_SKIPPED"
require_switch check-format "$CHECK_FORMAT"
require_switch fail-on-destroy "$FAIL_ON_DESTROY"

if [ "$FAIL_ON_DESTROY" = true ] && [ -z "$PREVIEW_SINCE" ]; then
  echo "iac-ls: 'fail-on-destroy' needs 'preview-since'" >&2
  exit 2
fi

filled_lines() {
  local line
  while IFS= read -r line; do
    line=${line%$'\r'}
    [ -z "$line" ] || printf '%s\n' "$line"
  done <<<"$1"
}

paths=()
while IFS= read -r path; do paths+=("$path"); done < <(filled_lines "$PATH_LINES")
[ "${#paths[@]}" -gt 0 ] || paths=(.)

check=(--check "--fail-on=$FAIL_ON")
[ -z "$ENGINE" ] || check+=("--engine=$ENGINE")
[ -z "$NEW_SINCE" ] || check+=("--new-since=$NEW_SINCE")
[ "$FAIL_ON_SKIPPED" = false ] || check+=(--fail-on-skipped)
while IFS= read -r version; do check+=("--provider-version=$version"); done < <(filled_lines "$VERSION_LINES")

if [ "$FETCH" = true ]; then
  export IAC_LS_CACHE_DIR="$RUNNER_TEMP/iac-ls-cache"

  # A branch may have moved since the cache was saved. A module that fails is left to `fail-on-skipped`.
  fetch() {
    local status=0
    "$BINARY" fetch ${ENGINE:+"--engine=$ENGINE"} "$@" -- "${paths[@]}" || status=$?
    [ "$status" -le 1 ] || exit "$status"
  }

  since=${PREVIEW_SINCE:-$NEW_SINCE}
  fetch --update ${since:+"--since=$since"}
  [ "${NEW_SINCE:-$since}" = "$since" ] || fetch "--since=$NEW_SINCE"
fi

worst=0
run() {
  local status=0
  "$BINARY" "$@" -- "${paths[@]}" || status=$?
  [ "$status" -le "$worst" ] || worst=$status
}

run "${check[@]}" --format=github
# It could not do the job, and has said why.
[ "$worst" -le 1 ] || exit "$worst"

if [ -n "$SARIF_FILE" ]; then
  mkdir -p -- "$(dirname -- "$SARIF_FILE")"
  run "${check[@]}" --format=sarif >"$SARIF_FILE"
fi
[ "$CHECK_FORMAT" = false ] || run fmt --check

if [ -n "$PREVIEW_SINCE" ]; then
  preview=(preview "--since=$PREVIEW_SINCE" --format=markdown)
  [ -z "$ENGINE" ] || preview+=("--engine=$ENGINE")
  [ "$FAIL_ON_DESTROY" = false ] || preview+=(--fail-on=destroy)

  for path in "${paths[@]}"; do
    # A file is planned with the rest of its folder.
    [ -d "$path" ] || path=$(dirname -- "$path")

    status=0
    "$BINARY" "${preview[@]}" "-C=$path" >>"$GITHUB_STEP_SUMMARY" || status=$?
    [ "$status" -ne 1 ] || echo "::error::The preview found a refused plan, a delete or a replacement. See the job summary."
    [ "$status" -le "$worst" ] || worst=$status
  done
fi
exit "$worst"
