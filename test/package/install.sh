#!/bin/sh
# install.sh ROUTE...: installs the package outside the checkout, and uses it there.
# The routes are those of the README and docs/ci.md: tarball, global, git, npx and action.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
agent="$root/test/agents/odd.js"
url="git+file://$root#$(git -C "$root" rev-parse HEAD)"
export npm_config_audit=false npm_config_fund=false npm_config_loglevel=error

echo "npm $(npm --version), Node $(node --version)"

use() {
  "$@" demo --only turn/text --only tool/allow --only mcp/stdio --junit junit.xml --html report.html | tail -n 1 | grep '^PASS'
  "$@" --only turn/text -- node "$agent" instant | tail -n 1 | grep '^PASS'
}

folder() {
  echo "-- $1"
  mkdir "$scratch/$1"
  cd "$scratch/$1"
}

project() {
  folder "$1"
  echo '{ "private": true, "type": "module" }' > package.json
}

pack() {
  if [ -n "${tarball-}" ]; then return; fi
  (cd "$root" && npm pack --pack-destination "$scratch" > /dev/null)
  tarball=$(echo "$scratch"/*.tgz)
  if tar -tzf "$tarball" | grep -E '^package/test/|\.test\.'; then echo "The package holds tests." && exit 1; fi
}

by_tarball() {
  pack
  project tarball
  npm install "$tarball"
  use npx --no-install acp-check
  cp "$root/test/package/consumer.ts" .
  "$root/node_modules/.bin/tsc" --strict --module nodenext --target es2022 consumer.ts
  node consumer.js "$agent"
}

by_global() {
  pack
  project global
  npm install --global --prefix "$scratch/prefix" "$tarball"
  use "$scratch/prefix/bin/acp-check"
  test -d "$scratch/prefix/lib/node_modules/acp-check/node_modules/execa"
}

by_git() {
  project git
  echo allow-git=root >> .npmrc
  npm install --save-dev "$url"
  rm -r node_modules
  npm ci
  use npx --no-install acp-check
}

by_npx() {
  folder npx
  npx --yes --allow-git=root "$url" init -- node "$root/dist/sample-agent.js" --model | grep 'run: npx .*git+file:'
  npx --yes --allow-git=root "$url" --only turn/text | tail -n 1 | grep '^PASS'
}

by_action() {
  folder action
  git clone --quiet "$root" "$scratch/checkout"
  (cd "$scratch/checkout" && npm_config_ignore_scripts=true NODE_ENV=production node scripts/action-build.js)
  ACP_CHECK_ARGS="demo --only 'turn/text'" node "$scratch/checkout/scripts/action.js" | tail -n 1 | grep '^PASS'
}

: "${1:?Name a route.}"
for route; do "by_$route"; done
