import { expect, test } from "vitest";
import type { Driver } from "../../src/drive/driver.js";
import { filledIn } from "../../src/drive/steps/placeholders.js";

const driver = { cwd: "/tmp/my wørkspace", servesModel: true } as Driver;

test.each([
  [{ prompt: "Read {cwd}/a" }, { prompt: "Read /tmp/my wørkspace/a" }],
  [{ uri: "file://{cwd}/a" }, { uri: "file:///tmp/my%20w%C3%B8rkspace/a" }],
  [{ shell: ["cat {cwd}/a"] }, { shell: ["cat '/tmp/my wørkspace'/a"] }],
  [{ shell: `echo "it's" "{cwd}/a" {cwd}` }, { shell: `echo "it's" "/tmp/my wørkspace/a" '/tmp/my wørkspace'` }],
  [{ arguments: { command: "ls {cwd}" } }, { arguments: { command: "ls '/tmp/my wørkspace'" } }],
  [{ arguments: { command: ["ls", "{cwd}"] } }, { arguments: { command: ["ls", "/tmp/my wørkspace"] } }],
])("the workspace's path stays one path in %j", (step, filled) => {
  expect(filledIn(step, driver)).toEqual(filled);
});
