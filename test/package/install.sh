#!/bin/sh
# Installs the package outside the checkout by each route that the README gives, and uses it there.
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

project() {
  mkdir "$scratch/$1" && cd "$scratch/$1"
  echo '{ "private": true, "type": "module" }' > package.json
  echo "== $1"
}

(cd "$root" && npm pack --pack-destination "$scratch" > /dev/null)
tarball=$(echo "$scratch"/*.tgz)
if tar -tzf "$tarball" | grep -E '^package/test/|\.test\.'; then echo "The package holds tests." && exit 1; fi

project tarball
npm install "$tarball"
use npx --no-install acp-check
cp "$root/test/package/consumer.ts" .
"$root/node_modules/.bin/tsc" --strict --module nodenext --target es2022 consumer.ts
node consumer.js "$agent"

project global
npm install --global --prefix "$scratch/prefix" "$tarball"
use "$scratch/prefix/bin/acp-check"
test -d "$scratch/prefix/lib/node_modules/acp-check/node_modules/execa"

project git
echo allow-git=root >> .npmrc
npm install --save-dev "$url"
rm -r node_modules && npm ci
use npx --no-install acp-check

mkdir "$scratch/no-package" && cd "$scratch/no-package"
echo "== npx, with no package.json"
npx --yes --allow-git=root "$url" init -- node "$root/dist/sample-agent.js" --model | grep '^Wrote'
npx --yes --allow-git=root "$url" --only turn/text | tail -n 1 | grep '^PASS'

echo "== the action"
git clone --quiet "$root" "$scratch/action"
(cd "$scratch/action" && npm ci --include=dev)
ACP_CHECK_ARGS="--only 'turn/text'" node "$scratch/action/scripts/action.js" | tail -n 1 | grep '^PASS'
