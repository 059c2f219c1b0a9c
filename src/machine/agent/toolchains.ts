// What a new HOME shares with the user's, so that the agent starts as it does there.

import { copyFileSync, existsSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../system/system.js";

/**
 * Places of interpreters, version managers and package runners, under HOME. A tool that records its own path needs
 * the variable, since a path through the new HOME would be another in each scenario, and gone after the run.
 */
const PLACES: Record<string, string | undefined> = {
  ".pyenv": "PYENV_ROOT",
  ".cache/uv": "UV_CACHE_DIR",
  ".local/share/uv/python": "UV_PYTHON_INSTALL_DIR",
  ".local/share/uv/tools": "UV_TOOL_DIR",
  ".npm": "npm_config_cache",
  ".nvm": "NVM_DIR",
  ".volta": "VOLTA_HOME",
  ".asdf": "ASDF_DATA_DIR",
  ".config/mise": "MISE_CONFIG_DIR",
  ".local/share/mise": "MISE_DATA_DIR",
  ".local/state/mise": "MISE_STATE_DIR",
  ".cache/mise": "MISE_CACHE_DIR",
  ".cargo": "CARGO_HOME",
  ".rustup": "RUSTUP_HOME",
  go: "GOPATH",
  ".cache/go-build": "GOCACHE",
  "Library/Caches/go-build": "GOCACHE",
  "AppData/Local/go-build": "GOCACHE",
  "AppData/Local/npm-cache": "npm_config_cache",
  "AppData/Local/uv/cache": "UV_CACHE_DIR",
  ".cache/pypoetry": "POETRY_CACHE_DIR",
  "Library/Caches/pypoetry": "POETRY_CACHE_DIR",
  ...Object.fromEntries(
    [
      ".local/bin .local/lib .local/pipx .local/share/pipx .local/share/virtualenvs .virtualenvs .venv .venvs .pixi",
      ".python-version .config/uv .config/pip .pip .config/pypoetry .conda .condarc miniconda3 anaconda3 miniforge3",
      "Library/Python AppData/Roaming/Python AppData/Roaming/uv AppData/Roaming/npm",
      ".npmrc .nvmrc .config/nvm .yarnrc .yarnrc.yml .yarn .bun .bunfig.toml .deno .cache/deno .cache/node/corepack",
      ".local/share/pnpm .local/share/fnm .fnm .nodenv Library/pnpm Library/Caches/deno",
      ".tool-versions .asdfrc .mise.toml .config/go/env sdk .goenv .sdkman .m2 .gradle .dotnet .nuget .rbenv .gem .mix .hex",
    ]
      .flatMap((line) => line.split(" "))
      .map((path) => [path, undefined]),
  ),
};

/** Where the user has none yet, one run's scenarios share these, or each would fetch and build the agent anew. */
const CACHES = [
  "npm_config_cache",
  "UV_CACHE_DIR",
  "UV_PYTHON_INSTALL_DIR",
  "GOPATH",
  "GOCACHE",
  "CARGO_HOME",
  "DENO_DIR",
];

const XDG_FOLDERS = {
  ".cache": "XDG_CACHE_HOME",
  ".config": "XDG_CONFIG_HOME",
  ".local/share": "XDG_DATA_HOME",
  ".local/state": "XDG_STATE_HOME",
};

export interface Toolchains {
  places: { path: string; source: string; isFolder: boolean }[];
  variables: Record<string, string>;
}

/** Where the user keeps what a new HOME has at `path`. */
export function usersPlace(path: string, usersHome: string, env: Environment): string {
  const [folder = "", name = ""] =
    Object.entries(XDG_FOLDERS).find(([start]) => `${path}/`.startsWith(`${start}/`)) ?? [];
  return env[name] ? join(env[name], path.slice(folder.length)) : join(usersHome, path);
}

export function findToolchains(usersHome: string, env: Environment, cacheFolder: string): Toolchains {
  const places = Object.keys(PLACES).flatMap((path) => {
    const source = usersPlace(path, usersHome, env);
    const found = existsSync(source) && statSync(source);
    return found ? { path, source, isFolder: found.isDirectory() } : [];
  });
  const variables = [
    ...CACHES.map((name) => [name, join(cacheFolder, name)]),
    ...places.map(({ path, source }) => [PLACES[path], source]),
  ];
  const isSet = (name: string): boolean => Boolean(env[name] || env[name.toUpperCase()]);
  return { places, variables: Object.fromEntries(variables.filter(([name]) => name && !isSet(name))) };
}

/** Folders are linked, and files copied. What is in the new HOME already stays. */
export function shareToolchains({ places }: Toolchains, home: string): void {
  for (const { path, source, isFolder } of places) {
    const place = join(home, path);
    if (lstatSync(place, { throwIfNoEntry: false })) continue;
    mkdirSync(dirname(place), { recursive: true });
    if (isFolder) symlinkSync(source, place, "junction");
    else copyFileSync(source, place);
  }
}
