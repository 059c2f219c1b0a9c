import { lstatSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Workspace } from "../../src/machine/workspace.js";

test("the workspace has an awkward path, and a link to it for the one scenario that asks", () => {
  const workspace = new Workspace(undefined);
  onTestFinished(workspace.remove);
  const { path } = workspace;
  expect(workspace.cwd).toMatch(/ .*[^\0-\x7f]/);

  workspace.enter(true);
  const link = workspace.cwd;
  expect([lstatSync(link).isSymbolicLink(), realpathSync(link)]).toEqual([true, path]);
  const named = [link, join(link, "a.txt"), join(path, "a.txt"), `${link}2`];
  expect(named.map((one) => workspace.withoutLink(one))).toEqual([path, named[2], named[2], named[3]]);

  workspace.enter();
  expect(workspace.cwd).toBe(path);
});
