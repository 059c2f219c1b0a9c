// Whatever points to a page of the manual, or to a heading in one, leads there.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { anchorOf, PAGES, read } from "./markdown.js";

const withoutBlocks = (page) => read(page).replace(/```.*?```/gs, "");
const anchorsIn = (page) => [...withoutBlocks(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
const leadsThere = (path, anchor) => existsSync(join(ROOT, path)) && (!anchor || anchorsIn(path).includes(anchor));
const linksIn = (page) =>
  [...withoutBlocks(page).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g)].map(([link, file, anchor]) => ({
    link,
    path: file ? join(dirname(page), file) : page,
    anchor,
  }));

test.each([...PAGES, "CHANGELOG.md"])("the links in %s lead somewhere", (page) => {
  const broken = linksIn(page).filter(({ path, anchor }) => !leadsThere(path, anchor));
  expect(broken.map(({ link }) => link)).toEqual([]);
});

test.each(PAGES)("no two headings of %s have one anchor", (page) => {
  expect(anchorsIn(page)).toEqual([...new Set(anchorsIn(page))]);
});

test("the README links to every page", () => {
  const linked = linksIn("README.md").map(({ path }) => path);
  expect(PAGES.slice(1).filter((page) => !linked.includes(join(page)))).toEqual([]);
});

test("every page that the source, the action, the schemas or CI names is there", () => {
  const filesIn = (folder, recursive) =>
    readdirSync(join(ROOT, folder), { recursive, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name).slice(ROOT.length));
  const files = [
    ...filesIn(".", false).filter((name) => /(\.schema\.json|action\.yml)$/.test(name)),
    ...["src", "suites", "bin", "scripts", "test", ".ci", ".github"].flatMap((folder) => filesIn(folder, true)),
  ];
  // A path may also be joined from its parts.
  const named = files.flatMap((file) =>
    [...read(file).matchAll(/\bdocs(?:\/|", ")([\w-]+\.md)(?:#([\w-]+))?/g)].map(([, page, anchor]) => ({
      file,
      page,
      anchor,
    })),
  );
  expect(named.map(({ page }) => page)).toContain("ci.md");
  expect(named.filter(({ page, anchor }) => !leadsThere(`docs/${page}`, anchor))).toEqual([]);
});
