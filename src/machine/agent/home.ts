import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../system/system.js";
import type { HomeCopy } from "./home-copies.js";
import { shareToolchains, type Toolchains } from "./toolchains.js";

export interface NewHome {
  folder: string;
  toolchains?: Toolchains;
}

/** Variables that move a program's settings, and so its stored login, out of HOME. */
const SETTINGS_PLACE = /_(HOME|CONFIG|(CONFIG|SETTINGS|DATA|STATE|AGENT)_(DIR|FILE|PATH|CONTENT))$|^HOME(DRIVE|PATH)$/i;

/** These say where a language's tools are, without which the agent may not start. AWS's lead to the scripted model's profile. */
const TOOLCHAIN =
  /^(JAVA|JDK|JRE|GRAALVM|GRADLE|MAVEN|M2|SCALA|KOTLIN|CARGO|RUSTUP|GEM|BUNDLE|MIX|HEX|DOTNET|PNPM|VOLTA|COREPACK|NVM|NPM|YARN|PIP|PIPX|POETRY|UV|CONDA|MAMBA|ASDF|MISE|FNM|PYENV|SDKMAN|PIXI|CUDA|ROCM|ANDROID|PKG|GIT|DOCKER|AWS)_/i;

const WINDOWS_FOLDERS = { APPDATA: "AppData/Roaming", LOCALAPPDATA: "AppData/Local" };

/** Writes a new HOME, and gives the environment of an agent that has no way back to the user's own settings. */
export function moveHome(
  inherited: Environment,
  { folder, toolchains }: NewHome,
  files: [path: string, text: string][],
  copies: HomeCopy[] = [],
): Environment {
  const write = (path: string, content: string | Buffer, mode?: number): void => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode });
  };
  // A scenario's later process finds what the earlier one left.
  const isNew = !existsSync(folder);
  mkdirSync(folder, { recursive: true });
  for (const { path, bytes, mode } of isNew ? copies : []) write(path, bytes, mode | 0o200);
  for (const [path, text] of files) write(path, text);
  // Last, so that nothing is written through a link.
  if (isNew && toolchains) shareToolchains(toolchains, folder);
  const env = Object.fromEntries(
    Object.entries(inherited).filter(([name]) => !SETTINGS_PLACE.test(name) || TOOLCHAIN.test(name)),
  );
  for (const [name, path] of Object.entries(WINDOWS_FOLDERS)) {
    if (env[name] === undefined) continue;
    env[name] = join(folder, path);
    mkdirSync(join(folder, path), { recursive: true });
  }
  // npm keeps only its last few logs, which are the user's.
  const logs = { npm_config_logs_dir: join(folder, ".npm-logs") };
  return { ...env, ...toolchains?.variables, ...logs, HOME: folder, USERPROFILE: folder };
}
