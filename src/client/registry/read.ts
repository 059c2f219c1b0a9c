import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Node } from "jsonc-parser";
import { type Launcher, launcherFor, type Registry, type RegistryAgent } from "../../protocol/registry.js";
import { readSettingsFile, type SettingsFile } from "../../support/settings-file.js";
import { lookUpProgram, platformKey } from "./places.js";

const RUNNERS = { npx: ["npx", "-y"], uvx: ["uvx"] };
const TYPE_NAMES: Record<string, string> = { string: "a string", array: "a list", object: "an object" };

const entriesOf = (node: Node | undefined): [string, Node][] =>
  (node?.children ?? []).map(({ children = [] }) => [children[0]?.value, children[1] as Node]);

/** Reads a local registry, noting what is wrong with it rather than stopping. It never writes. */
export function readRegistry(path: string, platform = platformKey()): Registry {
  const file = readSettingsFile(path, "registry");
  const registry: Registry = { path, platform, syntaxError: file.syntaxError, flaws: [], agents: [] };
  if (file.tree && !file.syntaxError) registry.agents = new RegistryReader(file, registry.flaws).agents(file.tree);
  for (const launcher of registry.agents.flatMap((agent) => launcherFor(agent, platform) ?? [])) {
    const [cmd = "", first = ""] = launcher.command;
    const isMissingScript = isAbsolute(first) && /\.(\w?js|ts|py|sh|rb|jar)$/.test(first) && !existsSync(first);
    launcher.lookup = {
      ...lookUpProgram(cmd, launcher.env),
      missingScript: isMissingScript ? first : undefined,
    };
  }
  return registry;
}

class RegistryReader {
  constructor(
    private readonly file: SettingsFile,
    private readonly flaws: Registry["flaws"],
  ) {}

  agents(root: Node): RegistryAgent[] {
    const list = this.typed(root, "The file", "object") && this.field(root, "", "agents", "array", "required");
    return (list?.children ?? []).flatMap(
      (entry, index) => (this.typed(entry, `agents[${index}]`, "object") && this.agent(entry, index)) ?? [],
    );
  }

  private agent(entry: Node, index: number): RegistryAgent | undefined {
    const id = this.field(entry, `agents[${index}].`, "id", "string", "required")?.value;
    if (id === undefined) return undefined;
    for (const name of ["name", "version", "description"]) this.field(entry, `${id}.`, name, "string", "expected");
    const distribution = this.field(entry, `${id}.`, "distribution", "object", "required");
    const within = `${id}.distribution.`;
    const binary = entriesOf(distribution && this.field(distribution, within, "binary", "object"));
    if (
      distribution &&
      binary.length === 0 &&
      !entriesOf(distribution).some(([key]) => ["npx", "uvx", "websocket"].includes(key))
    ) {
      this.note(distribution, `${id}.distribution`, "has no platform under binary, and no npx or uvx", true);
    }
    return {
      id,
      line: this.file.lineOf(entry),
      binaries: binary.flatMap(([key, node]) => this.launcher(node, `${within}binary.${key}`, key, "cmd", []) ?? []),
      runners: entriesOf(distribution).flatMap(
        ([key, node]) =>
          ((key === "npx" || key === "uvx") && this.launcher(node, within + key, key, "package", RUNNERS[key])) || [],
      ),
    };
  }

  private launcher(node: Node, field: string, key: string, programKey: string, runner: string[]): Launcher | undefined {
    const program =
      this.typed(node, field, "object") && this.field(node, `${field}.`, programKey, "string", "required");
    if (!program) return undefined;
    const args = this.field(node, `${field}.`, "args", "array")?.children ?? [];
    const env = entriesOf(this.field(node, `${field}.`, "env", "object"));
    return {
      key,
      line: this.file.lineOf(program),
      command: [
        ...runner,
        program.value,
        ...args.flatMap((arg) => this.typed(arg, `${field}.args[]`, "string")?.value ?? []),
      ],
      env: Object.fromEntries(
        env.flatMap(([name, value]) =>
          this.typed(value, `${field}.env.${name}`, "string") ? [[name, value.value]] : [],
        ),
      ),
    };
  }

  private field(
    owner: Node,
    prefix: string,
    name: string,
    type: string,
    need?: "required" | "expected",
  ): Node | undefined {
    // Of a repeated key, JSON readers keep the last.
    const node = entriesOf(owner).findLast(([key]) => key === name)?.[1];
    if (node && !(need === "required" && node.value === ""))
      return this.typed(node, prefix + name, type, need !== "expected");
    if (need) this.note(node ?? owner, prefix + name, node ? "is empty" : "is missing", need === "required");
    return undefined;
  }

  private typed(node: Node, field: string, type: string, fatal = true): Node | undefined {
    if (node.type === type) return node;
    this.note(node, field, `must be ${TYPE_NAMES[type]}`, fatal);
    return undefined;
  }

  private note(node: Node, field: string, message: string, fatal: boolean): void {
    this.flaws.push({ field, line: this.file.lineOf(node), message, fatal });
  }
}
