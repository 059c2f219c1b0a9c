import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DESKTOP } from "../../src/client/profiles/desktop.js";
import { WorkspaceFiles } from "../../src/client/services/files.js";
import { serve } from "../../src/client/services/index.js";
import { folderWith } from "../support/cli.js";

const parent = folderWith({ "work/lines.txt": "one\ntwo\r\nthree\n", "work-too/secret.txt": "secret" });
const root = join(parent, "work");
symlinkSync(join(parent, "work-too"), join(root, "link"));
symlinkSync(join(parent, "made.txt"), join(root, "dangling"));
const ask = (method, params, answer = "allow", offered = DESKTOP.capabilities) =>
  serve({ offered, files: new WorkspaceFiles(root), decide: async () => answer }, method, params);

test.each([
  [{}, "one\ntwo\r\nthree\n"],
  [{ line: 2 }, "two\r\nthree\n"],
  [{ line: 2, limit: 1 }, "two\r\n"],
  [{ line: 9 }, ""],
])("reads %j", async (range, content) => {
  expect(await ask("fs/read_text_file", { path: join(root, "lines.txt"), ...range })).toEqual({ content });
});

test("writes a file in a new folder", async () => {
  await ask("fs/write_text_file", { path: join(root, "new/file.txt"), content: "text" });
  expect(readFileSync(join(root, "new/file.txt"), "utf8")).toBe("text");
});

test("a missing file is -32002", () =>
  expect(ask("fs/read_text_file", { path: join(root, "missing") })).rejects.toMatchObject({ code: -32002 }));

test.each([
  "../work-too/secret.txt",
  "link/secret.txt",
  "link/made.txt",
  "dangling",
  "missing/../link/secret.txt",
  "link/../made.txt",
])("%s is outside the workspace", async (path) => {
  for (const method of ["fs/read_text_file", "fs/write_text_file"]) {
    await expect(ask(method, { path: `${root}/${path}`, content: "x" })).rejects.toMatchObject({ code: -32602 });
  }
  expect(existsSync(join(parent, "made.txt"))).toBe(false);
});

test.each(["terminal/create", "_own/method"])("%s is -32601", (method) =>
  expect(ask(method, {})).rejects.toMatchObject({ code: -32601 }),
);

test("what was not offered is not served", () =>
  expect(ask("fs/read_text_file", { path: join(root, "lines.txt") }, "allow", {})).rejects.toMatchObject({
    code: -32601,
  }));

test("a form is declined", async () =>
  expect(await ask("elicitation/create", { mode: "form" })).toEqual({ action: "decline" }));

test.each([
  ["allow", ["allow_always", "reject_once", "allow_once"], { outcome: "selected", optionId: "2" }],
  ["reject", ["reject_always", "reject_once"], { outcome: "selected", optionId: "1" }],

  ["cancelled", ["allow_once", "reject_once"], { outcome: "cancelled" }],
])("%s, offered %j", async (answer, kinds, outcome) => {
  const options = kinds.map((kind, index) => ({ kind, optionId: String(index) }));
  expect(await ask("session/request_permission", { options }, answer)).toEqual({ outcome });
});

test("a request with no option that holds just once is never answered as cancelled without a cancel", () =>
  expect(
    ask("session/request_permission", { options: [{ kind: "allow_always", optionId: "1" }] }),
  ).rejects.toMatchObject({ code: -32603 }));
