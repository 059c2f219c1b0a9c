// Installs five more real agents, or those that are named, for Linux x64. None of their scripts is run.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { installFolderOf, MORE_AGENTS } from "./agents.js";

/** What a package's install script would have done: put its native program in place of a launcher. */
const NATIVE = {
  grok: (modules, bin) =>
    writeFileSync(bin, brotliDecompressSync(readFileSync(join(modules, "@xai-official/grok-linux-x64/bin/grok.br"))), {
      mode: 0o755,
    }),
  cline: (modules, bin) => symlinkSync(join(modules, "@cline/cli-linux-x64/bin/cline"), bin),
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(MORE_AGENTS)) {
  const cwd = installFolderOf(name);
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, "package.json"), '{ "private": true }\n');
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", ...MORE_AGENTS[name]], {
    cwd,
    stdio: "inherit",
  });
  if (!NATIVE[name]) continue;
  const bin = join(cwd, "node_modules/.bin", name);
  rmSync(bin, { force: true });
  NATIVE[name](join(cwd, "node_modules"), bin);
}
