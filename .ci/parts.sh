# shellcheck shell=bash
# What .ci/run and .ci/full share. Each lists its parts in PARTS, and has a function part_NAME for each.
set -euo pipefail
cd "$(dirname "$0")/.."
shared=$(realpath -m "${ACP_CHECK_SHARED:-../shared}")
tools=$PWD/.cache/tools
# shellcheck disable=SC2034
NEWEST_NODE=26
SKIPPED=77
FAILURE_LINES=60

export ACP_CHECK_PYTHON=$tools/python/bin/python NEED_BROWSER=1

# from_conda NAME PACKAGE...: installs into $tools/NAME, unless that holds these packages already.
from_conda() {
  local prefix=$tools/$1
  shift
  if [[ -f $prefix/.packages && $(< "$prefix/.packages") == "$*" ]]; then return; fi
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" > /dev/null
  echo "$*" > "$prefix/.packages"
}

install_tools() {
  local program missing=()
  for program in chromium curl ip; do
    PATH=$PATH:/usr/sbin command -v $program > /dev/null || missing+=("${program/#ip/iproute2}")
  done
  if ((${#missing[@]})); then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" > /dev/null
  fi
  from_conda python python=3.13 openai httpx requests aiohttp pytest
}

# use_node MAJOR: for the rest of this part.
use_node() {
  from_conda "node-$1" "nodejs=$1"
  PATH=$tools/node-$1/bin:$PATH
  node --version
}

smoke_test() {
  use_node "$1"
  npm run test:prepare
  npx vitest run --project pure --project smoke
}

need_shared() {
  if [[ -d $shared ]]; then return; fi
  echo "There is no reference material in $shared. ACP_CHECK_SHARED names its folder."
  exit $SKIPPED
}

# choose_parts WORD...: a word names a part, or all parts that begin with it and a hyphen. No word means all parts.
choose_parts() {
  local word part before
  chosen=()
  if (($# == 0)); then chosen=("${PARTS[@]}"); fi
  for word; do
    before=${#chosen[@]}
    for part in "${PARTS[@]}"; do
      if [[ $part == "$word" || $part == "$word"-* ]]; then chosen+=("$part"); fi
    done
    if ((${#chosen[@]} == before)); then
      echo "There is no part $word. The parts are: ${PARTS[*]}" >&2
      exit 2
    fi
  done
}

# Sets `cpu` to the seconds that ended children have used. In a pipe, `times` would tell of a subshell.
count_cpu() {
  local file
  file=$(mktemp)
  times > "$file"
  cpu=$(awk -F '[ms ]+' 'END { printf "%d", ($1 + $3) * 60 + $2 + $4 }' "$file")
  rm "$file"
}

# Runs `prepare` and then each chosen part, also after one has failed, and sums up.
run_parts() {
  choose_parts "$@"
  printf '== prepare\n'
  prepare
  printf '== prepare took %d s\n' $SECONDS

  local part status result started cpu cpu_before log rows=() failures=()
  log=$(mktemp)
  local -A count=([passed]=0 [FAILED]=0 [skipped]=0)
  count_cpu
  for part in "${chosen[@]}"; do
    printf '\n== %s\n' "$part"
    started=$SECONDS cpu_before=$cpu
    # Under `if` or `||`, bash would let the part go on past a failed command.
    set +e
    (set -e && "part_${part//-/_}") 2>&1 | tee "$log"
    status=${PIPESTATUS[0]}
    set -e
    case $status in
      0) result=passed ;;
      "$SKIPPED") result=skipped ;;
      *)
        result=FAILED
        failures+=("== The end of $part, which failed" "$(tail -n $FAILURE_LINES "$log")")
        ;;
    esac
    count[$result]=$((count[$result] + 1))
    count_cpu
    rows+=("$(printf '%-16s %-8s %5d s, %5d s of CPU' "$part" $result $((SECONDS - started)) $((cpu - cpu_before)))")
    echo "== ${rows[-1]}"
  done

  rm "$log"
  # A viewer of logs often keeps only their end.
  if ((${#failures[@]})); then printf '\n%s\n' "${failures[@]}"; fi
  printf '\n== %s took %d min %d s\n' "$0" $((SECONDS / 60)) $((SECONDS % 60))
  printf '%s\n' "${rows[@]}"
  echo "Parts: ${count[passed]} passed, ${count[FAILED]} failed, ${count[skipped]} skipped"
  ((count[FAILED] == 0))
}
