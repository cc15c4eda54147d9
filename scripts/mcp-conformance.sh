#!/usr/bin/env bash
# Runs the MCP conformance scenarios that apply to a server of tools against `llmwiki serve`, on a loopback port.
# Build first. The suite needs Node 22 or newer: where `node` is older, name a folder that holds a newer one.
#   scripts/mcp-conformance.sh [FOLDER_WITH_NODE_22]
set -euo pipefail

suite=@modelcontextprotocol/conformance@0.1.16
cli="$(cd "$(dirname "$0")/.." && pwd)/dist/cli.js"
suite_path="${1:+$1:}$PATH"
scratch=$(mktemp -d)
trap 'kill "${server:-}" 2>/dev/null; rm -rf "$scratch"' EXIT
cd "$scratch"
export LLMWIKI_CACHE_DIR="$scratch/cache"

node "$cli" init vault >/dev/null
mkfifo printed
node "$cli" --root vault serve --port 0 --write >printed &
server=$!
url=$(sed -n '/^MCP:/{s/^MCP: *//p;q;}' printed)

for scenario in server-initialize ping tools-list dns-rebinding-protection; do
  PATH="$suite_path" npx --yes "$suite" server --url "$url" --scenario "$scenario"
done
