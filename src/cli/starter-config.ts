// The config that `init` writes, with a reason above each key.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Choices } from "./config.js";
import { DEFAULT_SNAPSHOT } from "./snapshot-choice.js";

const SCHEMA = "./node_modules/acp-check/acp-check.schema.json";

const REASONS = {
  command: "How to start the agent, from this file's folder. No shell is used.",
  agent: "The agent's id in Desktop's local registry.",
  registry: "That registry's file.",
  protocol: "The version of the protocol to offer.",
  home: "Files for the agent's new HOME. With false it has yours, and may change it.",
  copyHome: "These of your HOME are copied into the agent's new one.",
  allowHosts: "Requests to these pass the gateway, unless they are model calls.",
  modelPort: "The scripted model is served on this port, for a daemon.",
  env: "Variables for the agent. {modelUrl} becomes the scripted model's address.",
  secrets: "Variables of your environment. Each is put in place of its {NAME} above, and is kept out of reports.",
  authMethod: "The agent wants a login before it works.",
  mode: "The mode of each new session. The checks of permissions need one in which the agent asks.",
  set: "Config options for each new session. The checks of permissions need the agent to ask.",
  modelTools: "The agent asks permission only for a command that has these arguments.",
  timeout: "For one reply or turn.",
  startupTimeout: "For the reply to initialize.",
  scriptedModel: "The agent uses the scripted model, so a run in which it does not is inconclusive.",
} satisfies Partial<Record<keyof Choices, string>>;

export type StarterKey = keyof typeof REASONS;
export type Starter = Pick<Choices, StarterKey>;

export const STARTER_KEYS = Object.keys(REASONS) as StarterKey[];

const IDEAS = [
  "// The agent's accepted facts, which --update-snapshot writes. Once it is there, naming it makes its loss an error.",
  `// "snapshot": "${DEFAULT_SNAPSHOT}",`,
  "// More that you may want: known findings, which --update-baseline writes; tests of your own; failing on warnings.",
  '// "baseline": "acp-baseline.json",',
  '// "scenarios": ["acp/*.yaml"],',
  '// "strict": true,',
];

function written(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}: ${written(inner)}`);
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

export function starterLines(starter: Starter): string[] {
  return STARTER_KEYS.filter((key) => starter[key] !== undefined).flatMap((key) => [
    `// ${REASONS[key]}`,
    `"${key}": ${written(starter[key])},`,
  ]);
}

/** A key follows the ideas, so that each works once its slashes are gone. */
export function starterText(starter: Starter, folder: string): string {
  const schema = existsSync(join(folder, SCHEMA)) ? [`"$schema": "${SCHEMA}",`] : [];
  const lines = [...schema, ...starterLines(starter).toSpliced(-2, 0, ...IDEAS)];
  return `{\n${lines
    .map((line) => `  ${line}`)
    .join("\n")
    .replace(/,$/, "")}\n}\n`;
}
