import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../system/system.js";

/** Variables that move a program's settings, and so its stored login, out of HOME. */
const SETTINGS_PLACE = /_(HOME|CONFIG|(CONFIG|SETTINGS|DATA|STATE|AGENT)_(DIR|FILE|PATH|CONTENT))$|^HOME(DRIVE|PATH)$/i;

/** These say where a language's tools are, without which the agent may not start. AWS's lead to the scripted model's profile. */
const TOOLCHAIN =
  /^(JAVA|JDK|JRE|GRAALVM|GRADLE|MAVEN|M2|SCALA|KOTLIN|CARGO|RUSTUP|GEM|BUNDLE|MIX|HEX|DOTNET|PNPM|VOLTA|COREPACK|NVM|NPM|YARN|PIP|PIPX|POETRY|UV|CONDA|MAMBA|ASDF|MISE|CUDA|ROCM|ANDROID|PKG|GIT|DOCKER|AWS)_/i;

const WINDOWS_FOLDERS = { APPDATA: "AppData/Roaming", LOCALAPPDATA: "AppData/Local" };

/** Writes a new HOME, and gives the environment of an agent that has no way back to the user's own settings. */
export function moveHome(inherited: Environment, folder: string, files: [path: string, text: string][]): Environment {
  mkdirSync(folder, { recursive: true });
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const env = Object.fromEntries(
    Object.entries(inherited).filter(([name]) => !SETTINGS_PLACE.test(name) || TOOLCHAIN.test(name)),
  );
  for (const [name, path] of Object.entries(WINDOWS_FOLDERS)) {
    if (env[name] === undefined) continue;
    env[name] = join(folder, path);
    mkdirSync(join(folder, path), { recursive: true });
  }
  return { ...env, HOME: folder, USERPROFILE: folder };
}
