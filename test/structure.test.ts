import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { OPTIONAL_METHODS } from "../src/protocol/methods.js";
import { ALL_RULES } from "../src/rules/index.js";
import { ROOT } from "./support/cli.js";

function sourcesIn(...folders) {
  return folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((name) => /\.tsx?$/.test(name))
      .map((name) => {
        const path = join(ROOT, folder, name);
        const text = readFileSync(path, "utf8");
        const imports = [...text.matchAll(/(?:from |import\(|url\)\()"([^"\d][^"]*)"/g)].map(([, target]) =>
          target.startsWith(".") ? relative(ROOT, join(dirname(path), target)).replaceAll("\\", "/") : target,
        );
        return { name: join(folder, name), text, imports };
      }),
  );
}

const offenders = (sources, isForbidden) =>
  sources.flatMap(({ name, imports }) => imports.filter(isForbidden).map((target) => `${name} imports ${target}`));
const JUDGING = sourcesIn("src/session", "src/judge", "src/rules", "src/protocol");

test("judging imports nothing that drives, and touches no file, clock or process", () => {
  const pure =
    /^((ajv|diff|yaml)$|src\/(session|judge|rules|protocol|client\/profiles|support\/(awkward-text|claude-models|damage|readings|field-paths|json|text|lists|limits|package|side-call-advice|tool-advice)\.|trace\/(events|marks|outline|outline-chains)\.))/;
  expect(offenders(JUDGING, (target) => !pure.test(target))).toEqual([]);
  expect(
    JUDGING.filter(({ text }) =>
      /\b(Date\.now|performance\.now|setTimeout|process\.(env|platform|cwd))\b/.test(text),
    ).map(({ name }) => name),
  ).toEqual([]);
});

/** From the bottom up: each folder of src, and those that it may import. No folder that drives has one that judges. */
const BASE = "support protocol client/profiles trace session";
const LAYERS = {
  support: "",
  protocol: "support",
  "client/profiles": "support protocol",
  trace: "support protocol client/profiles",
  session: "support protocol client/profiles trace",
  judge: BASE,
  rules: `${BASE} judge`,
  machine: BASE,
  client: `${BASE} machine`,
  model: `${BASE} machine`,
  "run/pool": BASE,
  drive: `${BASE} machine client model run/pool`,
  run: `${BASE} machine client model run/pool drive judge rules`,
  features: `${BASE} machine client model run/pool drive judge rules run`,
  testing: `${BASE} client judge rules run`,
  report: `${BASE} model drive judge run features`,
  cli: `${BASE} machine client model drive judge rules run features report`,
};
const layerOf = (path) => /^src\/(run\/pool|client\/profiles|[^/]+)/.exec(path.replaceAll("\\", "/"))?.[1];

test("src holds these folders, and the entries for users and for suites", () => {
  const folders = Object.keys(LAYERS).filter((layer) => !layer.includes("/"));
  expect(readdirSync(join(ROOT, "src")).sort()).toEqual([...folders, "api.ts", "index.ts", "scripting.ts"].sort());
});

test.each(Object.entries(LAYERS))("%s imports only what lies under it", (layer, under) => {
  const sources = sourcesIn(`src/${layer}`).filter(({ name }) => layerOf(name) === layer);
  const allowed = [layer, ...under.split(" ")];
  const isAbove = (target) => /^(src|suites)\//.test(target) && !allowed.includes(layerOf(target));
  expect(offenders(sources, isAbove)).toEqual([]);
});

test("the viewer imports nothing that needs Node, and makes no markup out of text", () => {
  const viewer = sourcesIn("src/report/html/viewer");
  const allowed =
    /^(preact|jsonc-parser$|markdown-it$|src\/(report\/html\/viewer|support\/(json|text|lists)\.|judge\/(results|engine\/severity)\.|session\/types|protocol\/pointers|trace\/(events|marks|outline)\.))/;
  expect(offenders(viewer, (target) => !allowed.test(target))).toEqual([]);
  expect(viewer.filter(({ text }) => /innerHTML/i.test(text)).map(({ name }) => name)).toEqual([]);
});

test("no files import each other in a circle", () => {
  const imports = new Map(
    sourcesIn("src", "suites").map(({ name, imports }) => [name.replace(/\.tsx?$/, ".js"), imports]),
  );
  const cleared = new Set();
  const circles = [];
  const visit = (name, path) => {
    if (path.includes(name)) circles.push([...path.slice(path.indexOf(name)), name].join(" > "));
    else if (!cleared.has(name)) for (const target of imports.get(name) ?? []) visit(target, [...path, name]);
    cleared.add(name);
  };
  for (const name of imports.keys()) visit(name, []);
  expect(circles).toEqual([]);
});

test("no rule, and no family of rules, is known by name to what judges, runs or reports", () => {
  const names = new Set(ALL_RULES.flatMap(({ id }) => [id, id.replace(/\/.*/, "/")]));
  // Some rules have the name of the method that they judge, as session/list has.
  for (const method of ["session/", "terminal/", ...OPTIONAL_METHODS.keys()]) names.delete(method);
  const engine = sourcesIn("src/session", "src/judge", "src/run", "src/report");
  const named = engine.flatMap(({ name, text }) =>
    [...text.matchAll(/["'`]([\w-]+\/[\w-]*)(?:["'`]|\$\{)/g)]
      .filter(([, id]) => names.has(id))
      .map(([id]) => `${name} names ${id}`),
  );
  expect(named).toEqual([]);
});

test("the suites use only the scripting API", () => {
  expect(
    offenders(sourcesIn("suites"), (target) => target.startsWith("src/") && target !== "src/scripting.js"),
  ).toEqual([]);
});

test("every dependency is used", () => {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const { peerDependencies } = JSON.parse(
    readFileSync(join(ROOT, "node_modules/@agentclientprotocol/sdk/package.json"), "utf8"),
  );
  const used = [
    ...sourcesIn("src", "fixtures/sample-agent").flatMap(({ imports }) => imports),
    ...Object.keys(peerDependencies),
  ];
  expect(Object.keys(dependencies).filter((name) => !used.includes(name))).toEqual([]);
});
