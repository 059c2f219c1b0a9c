import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, folderWith } from "../support/cli.js";
import { defaultRun, workaday } from "../support/workaday.js";

const SETTINGS = ".config/acme/settings.json";
const TOKEN = "k3y-Of-The-User-8812734";
const usersHome = (more = {}) => folderWith({ [SETTINGS]: { apiKey: TOKEN }, ...more });
const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .map((entry) => [join(entry.parentPath, entry.name), entry.isFile()])
    .map(([path, isFile]) => [path, isFile && readFileSync(path, "utf8")]);

describe.concurrent("the new HOME", () => {
  test("keeps the agent from the user's, unless --own-home is given", async () => {
    const home = usersHome();
    const before = contentsOf(home);
    expect(await defaultRun(workaday(`writes=${SETTINGS}`), { home })).toMatchObject({ exitCode: 0 });
    expect(contentsOf(home)).toEqual(before);
    const own = await defaultRun(workaday(`writes=${SETTINGS}`), { home, flags: ["--own-home"] });
    expect(own).toMatchObject({ exitCode: 0, usedModel: true });
    expect(readFileSync(join(home, SETTINGS), "utf8")).toBe("written by the agent");
  });

  test("names the file that the agent looked for, and blames nobody", async () => {
    const run = await defaultRun(workaday(`reads=${SETTINGS}`), { home: usersHome() });
    expect(run).toMatchObject({ exitCode: 3, report: { findings: [] } });
    expect(run.said).toContain(`looked there for ~/${SETTINGS}, which you have. Add --copy-home ${SETTINGS}.`);
  });

  test("guesses by the agent's name where it says nothing", async () => {
    const run = await defaultRun(workaday("quits"), { home: usersHome({ ".workaday.toml": "", ".bashrc": "" }) });
    expect(run).toMatchObject({ exitCode: 3, said: expect.stringContaining("Add --copy-home .workaday.toml.") });
  });

  test("does not excuse a crash that nothing ties to it, but names the flags", async () => {
    const run = await defaultRun(workaday("quits"), { home: usersHome() });
    expect(run).toMatchObject({ exitCode: 1, said: expect.stringMatching(/--copy-home <path>, or --own-home/) });
  });

  test.each([SETTINGS, ".config/acme", "~/.config/acme/", "HOME/.config"])(
    "gets a copy of %s, whose secrets stay out of the trace",
    async (path) => {
      const [home, traces] = [usersHome(), folderWith()];
      const flags = ["--copy-home", path.replace("HOME", home), "--trace-dir", traces];
      expect(await defaultRun(workaday(`reads=${SETTINGS}`), { home, flags })).toMatchObject({ exitCode: 0 });
      const trace = readFileSync(join(traces, "turn.text.ndjson"), "utf8");
      expect(trace).toContain("Settings:");
      expect(trace).not.toContain(TOKEN);
    },
  );

  test("lets nothing be written through a copied link, or into a shared folder by the config", async () => {
    const home = usersHome({ "dotfiles/acme": "mine", ".cargo/config.toml": "mine" });
    symlinkSync(join(home, "dotfiles/acme"), join(home, ".acme"));
    const before = contentsOf(home);
    const cwd = folderWith({
      "acp-check.config.json": { copyHome: [".acme"], home: { ".cargo/config.toml": "ours" } },
    });
    expect(await defaultRun(workaday("reads=.acme", "writes=.acme"), { home, cwd })).toMatchObject({ exitCode: 0 });
    expect(contentsOf(home)).toEqual(before);
  });

  test("refuses a copy past the limit, such as a link to itself makes", async () => {
    const home = usersHome(Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`.acme/${index}`, ""])));
    symlinkSync(join(home, ".acme"), join(home, ".acme/z"));
    const run = await cli(["--copy-home", ".acme", "--", ...workaday()], { env: { HOME: home } });
    expect(run).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("past the limit of 2000 files") });
  });

  test("has the user's toolchains, by their paths and their variables, and leaves them in place", async () => {
    const shim = `#!/bin/sh
      test -f "$HOME/.tool-versions" -a -f "$HOME/.local/lib/python3/site.py" -a -f "$HOME/.config/uv/uv.toml" || exit 1
      test "$CARGO_HOME" = "$1/.cargo" -a "$PYENV_ROOT" = /chosen -a -n "$GOCACHE" || exit 1
      shift; exec "$@"`;
    const files = [
      ".tool-versions",
      ".local/lib/python3/site.py",
      ".cargo/bin/cargo",
      ".pyenv/version",
      "xdg/uv/uv.toml",
    ];
    const home = usersHome({ "shim.sh": shim, ...Object.fromEntries(files.map((file) => [file, ""])) });
    const env = { PYENV_ROOT: "/chosen", XDG_CONFIG_HOME: join(home, "xdg") };
    expect(await defaultRun([join(home, "shim.sh"), home, ...workaday()], { home, env })).toMatchObject({
      exitCode: 0,
    });
    expect(files.filter((file) => !existsSync(join(home, file)))).toEqual([]);
  });
});
