import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import * as api from "../../src/index.js";
import { ROOT } from "../support/cli.js";
import { DECLARATIONS, VIEWS } from "../support/declarations.js";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");

// To accept a change: npm run build && npx vitest run test/package --update
test("the public types are as they were", () => expect(DECLARATIONS).toMatchFileSnapshot("index.d.ts.snap"));

test("they are the only declaration file, and the one that the package names", () => {
  const files = readdirSync(join(ROOT, "dist"), { recursive: true }).filter((name) => name.endsWith(".d.ts"));
  expect(files.map((name) => `./dist/${name}`)).toEqual([JSON.parse(read("package.json")).exports["."].types]);
});

test("they declare exactly the values that are exported", () => {
  const values = [...DECLARATIONS.matchAll(/^export declare (?:function|const|class) (\w+)/gm)].map(([, name]) => name);
  expect(values.sort()).toEqual(Object.keys(api).sort());
});

test("a user's program compiles, with no types of Node's", async () => {
  const flags = "--ignoreConfig --noEmit --strict --module nodenext --target es2022".split(" ");
  const { all, exitCode } = await execa("tsc", [...flags, "test/package/consumer.ts"], {
    cwd: ROOT,
    preferLocal: true,
    all: true,
    reject: false,
  });
  expect([all, exitCode]).toEqual(["", 0]);
  expect(DECLARATIONS).not.toMatch(/NodeJS\.|["']node:|reference types/);
});

test.each(VIEWS)("all of %s is read-only", (type) => {
  const [, body] = new RegExp(`interface ${type}\\b.*\\{\\n([^]*?)^\\}`, "m").exec(DECLARATIONS);
  const fields = body.split("\n").filter((line) => /^ +\w/.test(line));
  const isMutable = (line) => !/^ +readonly /.test(line) || /: (\w+\[\]|Map<|Set<|JsonObject)/.test(line);
  expect(fields.filter(isMutable)).toEqual([]);
});

test("the command line does not load the rule tester", () => {
  const loaded = new Set(["dist/cli.js", "dist/suites.js"]);
  for (const file of loaded)
    for (const [, target] of read(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g))
      loaded.add(join(dirname(file), target));
  const hasTester = (file) => read(file).includes("function ruleTests(");
  expect([hasTester("dist/index.js"), [...loaded].filter(hasTester)]).toEqual([true, []]);
});
