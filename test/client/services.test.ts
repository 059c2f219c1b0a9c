import { existsSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Refusal } from "../../src/client/peer.js";
import { ACPX } from "../../src/client/profiles/acpx.js";
import { DESKTOP } from "../../src/client/profiles/desktop.js";
import { PROFILES } from "../../src/client/profiles/index.js";
import { ZED } from "../../src/client/profiles/zed.js";
import { WorkspaceFiles } from "../../src/client/services/files.js";
import { serve } from "../../src/client/services/index.js";
import { folderWith } from "../support/cli.js";

const parent = folderWith({ "work/lines.txt": "one\ntwo\r\nthree\n", "work-too/secret.txt": "secret" });
const root = join(parent, "work");
symlinkSync(join(parent, "work-too"), join(root, "link"));
symlinkSync(join(parent, "made.txt"), join(root, "dangling"));
const workspace = { path: root, scratch: root, buffers: new Map() };
const ask = (method, params, answer = "allow", offered = DESKTOP.capabilities) =>
  serve({ client: DESKTOP, offered, files: new WorkspaceFiles(workspace, DESKTOP.files) }, method, params, {
    decide: async () => answer,
    fillIn: async () => answer,
  });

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
  expect(ask("fs/read_text_file", { path: join(root, "missing") })).rejects.toMatchObject({ error: { code: -32002 } }));

test.each([
  "../work-too/secret.txt",
  "link/secret.txt",
  "link/made.txt",
  "dangling",
  "missing/../link/secret.txt",
  "link/../made.txt",
])("%s is outside the workspace", async (path) => {
  for (const method of ["fs/read_text_file", "fs/write_text_file"]) {
    await expect(ask(method, { path: `${root}/${path}`, content: "x" })).rejects.toMatchObject({
      error: { code: -32602 },
    });
  }
  expect(existsSync(join(parent, "made.txt"))).toBe(false);
});

test.each(["terminal/create", "_own/method"])("%s is -32601", (method) =>
  expect(ask(method, {})).rejects.toMatchObject({ error: { code: -32601 } }),
);

test("what was not offered is not served", () =>
  expect(ask("fs/read_text_file", { path: join(root, "lines.txt") }, "allow", {})).rejects.toMatchObject({
    error: { code: -32601 },
  }));

test.each([
  ["decline", { action: "decline" }],
  ["dismiss", { action: "cancel" }],
  ["accept", { action: "accept", content: { size: "large", email: "user@example.com", count: 2 } }],
  [{ accept: { count: 5 } }, { action: "accept", content: { size: "large", email: "user@example.com", count: 5 } }],
])("a form's answer for %j", async (answer, result) => {
  const properties = {
    size: { type: "string", enum: ["small", "large"] },
    email: { type: "string", format: "email" },
    count: { type: "integer", minimum: 2 },
    remark: { type: "string" },
  };
  const form = { mode: "form", requestedSchema: { type: "object", properties, required: ["email", "count"] } };
  expect(await ask("elicitation/create", form, answer)).toEqual(result);
});

test("a client that reads its buffers gives unsaved text, until the file is written", () => {
  const path = join(root, "draft.txt");
  const drafting = { ...workspace, buffers: new Map([[join(realpathSync(root), "draft.txt"), "Typed"]]) };
  const [zed, acpx] = [ZED, ACPX].map(({ files }) => new WorkspaceFiles(drafting, files));
  expect(zed.read({ path })).toEqual({ content: "Typed" });
  expect(() => acpx.read({ path })).toThrow(/not found/);
  zed.write({ path, content: "Saved  " });
  expect([zed, acpx].map((files) => files.read({ path }).content)).toEqual(["Saved\n", "Saved\n"]);
});

test.each(Object.values(PROFILES))("$title serves nothing beyond the scenario's folders", ({ files }) => {
  const path = join(parent, "work-too/secret.txt");
  expect(() => new WorkspaceFiles(workspace, files).read({ path })).toThrow(Refusal);
  expect(() => new WorkspaceFiles(workspace, files).write({ path, content: "x" })).toThrow(Refusal);
});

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
  ).rejects.toMatchObject({ error: { code: -32603 } }));
