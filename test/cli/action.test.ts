import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { shellLine } from "../../src/support/text.js";
import { folderWith, odd, ROOT } from "../support/cli.js";

const action = (ACP_CHECK_ARGS) =>
  execa(process.execPath, [join(ROOT, "scripts/action.js")], { reject: false, env: { ACP_CHECK_ARGS } });

describe.concurrent("the action's args", () => {
  test("are split at spaces outside quotes, and never expanded", async () => {
    const words = odd("tells-env", "SAID")
      .map((word) => `'${word}'`)
      .join("\n");
    expect((await action(`prompt Hi --env SAID="$HOME 'and' $(id)" -- ${words}`)).stdout).toContain(
      "$HOME 'and' $(id) in ",
    );
  });

  test("may not leave a quote open", async () =>
    expect(await action('--only "turn')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("never closed"),
    }));
});

test("under the action, a rerun line has no path of the action's own", async () => {
  const { stdout } = await action(`--json - --only turn/text -- ${shellLine(odd("says", "nonsense"))}`);
  expect(JSON.parse(stdout).findings[0].rerun).toMatch(/^acp-check --only turn\/text -- /);
});

describe.concurrent("the action's build", () => {
  /** With an npm that only notes its arguments. test/package/install.sh builds with the real one. */
  async function build({ node = process.versions.node, npmExit = 0, files = {} }) {
    const cwd = folderWith({ ...files, calls: "", "npm.sh": `#!/bin/sh\necho "$1 $2" >> calls\nexit ${npmExit}\n` });
    renameSync(join(cwd, "npm.sh"), join(cwd, "npm"));
    const pretend = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "${node}" })`;
    const { exitCode, stderr } = await execa(
      process.execPath,
      ["--import", pretend, join(ROOT, "scripts/action-build.js")],
      { cwd, reject: false, env: { PATH: cwd } },
    );
    return { exitCode, stderr, calls: readFileSync(join(cwd, "calls"), "utf8") };
  }

  test.for(["20.19.0", "22.12.0", "26.0.0"])("does not count on install scripts, on Node %s", async (node) =>
    expect(await build({ node })).toMatchObject({ exitCode: 0, calls: "ci --ignore-scripts\nrun build\n" }),
  );

  test.for(["18.20.8", "20.18.3", "21.7.3", "22.11.0"])("refuses Node %s before it installs", async (node) =>
    expect(await build({ node })).toEqual({ exitCode: 2, calls: "", stderr: expect.stringContaining("setup-node") }),
  );

  test("is not done twice", async () =>
    expect(await build({ files: { "dist/index.d.ts": "" } })).toMatchObject({ exitCode: 0, calls: "" }));

  test("does not fail with the exit code of a failed agent", async () =>
    expect(await build({ npmExit: 1 })).toMatchObject({ exitCode: 4, stderr: expect.stringContaining("not checked") }));
});
