// The agent under test, and copies of it. Its own files are only read.
import { cpSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { build } from "rolldown";
import { globSync } from "tinyglobby";

const CODE = "**/*.{js,mjs,cjs,ts,mts,cts}";
const NOT_THE_AGENT = ["**/*.d.ts", "**/*.{test,spec}.*", "**/{test,tests}/**"];
const MOST_HEAP_MB = 512;

function modulesAbove(folder) {
  if (existsSync(join(folder, "node_modules"))) return join(folder, "node_modules");
  return dirname(folder) === folder ? undefined : modulesAbove(dirname(folder));
}

/** A file is the whole agent. A folder is copied whole, and starts at `entry`. */
export function readAgent(path, { entry, exclude, args }) {
  const isFolder = statSync(path).isDirectory();
  const folder = resolve(isFolder ? path : dirname(path));
  const find = (pattern, ignore = [], dot = false) =>
    isFolder
      ? globSync(pattern, { cwd: folder, dot, ignore: ["**/{node_modules,.git}/**", ...ignore] }).sort()
      : [basename(path)];
  const [start, other] = entry ? [entry] : find("{main,index,agent}.{js,mjs,cjs,ts,mts,cts}");
  if (!start || other) throw new Error(`Say with --entry which file of ${path} starts the agent.`);
  const sources = new Map(
    find(CODE, [...NOT_THE_AGENT, ...exclude]).map((file) => [file, readFileSync(join(folder, file), "utf8")]),
  );
  return { folder, files: find("**", [], true), sources, entry: start, args };
}

/** Copies the agent into `place`, with other texts for some files. Returns its folder there, and its command. */
export async function copyAgent({ folder: original, files, entry, args }, place, texts = new Map()) {
  const folder = join(place, "agent");
  for (const file of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    // A link would let a write through to the agent's own file.
    if (texts.has(file)) writeFileSync(join(folder, file), texts.get(file));
    else cpSync(join(original, file), join(folder, file), { dereference: true });
  }
  const modules = modulesAbove(original);
  if (modules) symlinkSync(modules, join(place, "node_modules"));
  const script = /\.[cm]?ts$/.test(entry) ? await bundled(folder, entry) : join(folder, entry);
  return { folder, command: [process.execPath, `--max-old-space-size=${MOST_HEAP_MB}`, script, ...args] };
}

/** Node 20 runs no TypeScript. With its dependencies inside, the agent also starts sooner. */
async function bundled(folder, entry) {
  const dir = join(folder, ".built");
  await build({
    platform: "node",
    cwd: folder,
    input: { agent: join(folder, entry) },
    logLevel: "silent",
    output: { dir, entryFileNames: "[name].mjs", chunkFileNames: "[name]-[hash].mjs" },
  });
  return join(dir, "agent.mjs");
}
