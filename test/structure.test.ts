import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.js";

function sourcesIn(...folders) {
  return folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((name) => name.endsWith(".ts"))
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
const JUDGING = sourcesIn("src/judge", "src/rules", "src/protocol");

test("judging imports nothing that drives, and touches no file, clock or process", () => {
  expect(
    offenders(
      JUDGING,
      (target) =>
        !/^(ajv$|src\/(judge|rules|protocol|support\/(acp|json|text|limits|package|registry)\.|trace\/(events|message)\.))/.test(
          target,
        ),
    ),
  ).toEqual([]);
  expect(
    JUDGING.filter(({ text }) =>
      /\b(Date\.now|performance\.now|setTimeout|process\.(env|platform|cwd))\b/.test(text),
    ).map(({ name }) => name),
  ).toEqual([]);
});

test("driving imports nothing that judges", () => {
  const driving = sourcesIn("src/driver", "src/desktop", "src/agent", "src/stubs", "src/trace", "src/support");
  expect(offenders(driving, (target) => /^src\/(judge|rules|protocol|report|run|cli)\//.test(target))).toEqual([]);
});

test("the suites use only the public API", () => {
  expect(offenders(sourcesIn("suites"), (target) => target.startsWith("src/") && target !== "src/index.js")).toEqual(
    [],
  );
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
