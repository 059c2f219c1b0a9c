import { expect, test } from "vitest";
import { converse } from "../../src/index.js";
import { quirky } from "../support/cli.js";

test.concurrent.for([
  ["allow", "allow", "allow_once"],
  ["reject", "allow", "reject_once"],
  ["reject", "allow-always", "reject_once"],
])("with --permissions %s, a scenario's answer %s reaches the agent as %s", async ([permissions, permission, kind]) => {
  const { result } = await converse({ command: quirky("asks-late"), permissions }, async (driver) =>
    (await driver.open()).prompt("Hi", { permission }),
  );
  expect(result.text.split(" ")[0]).toBe(kind);
});
