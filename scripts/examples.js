import { readdirSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";

const BUNDLE = "dist/examples.mjs";
/** The test files are loaded only for their cases, so each call of the test runner does nothing. */
const IDLE_RUNNER = `const idle = new Proxy(() => {}, { get: () => idle, apply: () => idle });
export { idle as describe, idle as expect, idle as test };`;

/** For each rule, a wrong and a right exchange from its own tests. */
export async function ruleExamples() {
  const tests = readdirSync("test/rules")
    .map((name) => resolve("test/rules", name))
    .filter((path) => /^test(Rules|Dialect)\(/m.test(readFileSync(path, "utf8")));
  const entry = [...tests, resolve("test/rules/examples.ts")].map((path) => `export * from ${JSON.stringify(path)};`);
  const modules = { entry: entry.join("\n"), vitest: IDLE_RUNNER };
  await build({
    platform: "node",
    input: "entry",
    external: (id) => /^[#@a-z][^:]*$/.test(id) && !Object.hasOwn(modules, id),
    plugins: [
      {
        name: "cases",
        resolveId: (id) => (Object.hasOwn(modules, id) ? `\0${id}` : undefined),
        load: (id) => (id.startsWith("\0") ? modules[id.slice(1)] : undefined),
      },
    ],
    output: { file: BUNDLE, codeSplitting: false },
  });
  try {
    return (await import(pathToFileURL(BUNDLE).href)).examples();
  } finally {
    rmSync(BUNDLE);
  }
}
