import { isObject, type JsonObject } from "../support/json.js";
import { type Observation, STAGES } from "./events.js";

/** Field types by name; `?` marks an optional one, a list gives the allowed values, and a function tests a value. */
type Fields = Record<string, string | readonly (string | undefined)[] | ((value: unknown) => boolean)>;

const isLike =
  (fields: Fields) =>
  (value: unknown): boolean =>
    isObject(value) && misfit(value, fields) === undefined;
const listOf =
  (fits: (item: unknown) => boolean) =>
  (value: unknown): boolean =>
    Array.isArray(value) && value.every(fits);
const optional =
  (fits: (value: unknown) => boolean) =>
  (value: unknown): boolean =>
    value === undefined || fits(value);
const texts = (...names: string[]): Fields => Object.fromEntries(names.map((name) => [name, "string?"]));

const form = optional((value) => isObject(value) && Object.values(value).every((fact) => typeof fact !== "object"));
const isPart = isLike({
  kind: "string",
  length: "number",
  marks: "strings?",
  mentions: "strings?",
  form,
  ...texts("id", "name", "signature", "mimeType", "url", "head", "tail", "sniffedType"),
});
const isMessage = isLike({ role: "string", parts: listOf(isPart), form });
const isCopied = (value: unknown): boolean =>
  Array.isArray(value) && value.length === 2 && value.every((count) => Number.isInteger(count) && count >= 0);

const OUTLINE: Fields = {
  model: "string",
  base: "number?",
  promptAt: "number?",
  tools: optional(listOf(isLike({ name: "string", marks: "strings?", form }))),
  messages: listOf((entry) => isCopied(entry) || isMessage(entry)),
  form,
};

const SERVED_CALL: Fields = {
  id: "string",
  kind: "string",
  name: "string",
  input: "string",
  plan: optional(listOf(isLike({ text: "string", status: "string?" }))),
  ...texts("path", "oldText", "newText"),
};

const REPLY: Fields = {
  id: "string",
  calls: listOf(isLike(SERVED_CALL)),
  tokens: isLike({ input: "number", output: "number", cached: "number?" }),
  ...texts("reasoning", "signature"),
};

const WIRE: Fields = {
  from: ["client", "agent"],
  line: "string",
  base64: "string?",
  probe: "string?",
  moment: "string?",
  point: "string?",
  crowded: "boolean?",
};

const START: Fields = { folder: "string?", home: "string?" };

const OBSERVATIONS: Record<Observation["event"], Fields> = {
  spawn: START,
  takeover: { sessions: "strings", after: "strings?", ...START },
  retry: {},
  step: { step: "number", adjusts: "boolean?" },
  sweep: { points: "strings", remark: "string?" },
  unmet: { message: "string", about: "string?", sessionId: "string?" },
  stderr: { text: "string" },
  "stdin-closed": {},
  "stdout-closed": {},
  kill: { signal: "string" },
  exit: { code: "number?", signal: "string?", stderrBytes: "number?" },
  timeout: { waitedMs: "number" },
  quiet: { ms: "number" },
  stall: { ms: "number" },
  orphans: { commands: "strings", partial: "boolean?" },
  declined: { sessionId: "string", toolCallId: "string?", what: "string" },
  remark: { text: "string" },
  limit: { message: "string" },
  script: { script: "number", sessionId: "string", holds: "boolean" },
  "child-script": { script: "number", parent: "number" },
  "model-request": {
    request: "number",
    dialect: "string",
    serves: "string",
    status: "number?",
    finish: "string?",
    script: "number?",
    toolsOffered: "number?",
    toolKinds: "strings?",
    lacks: optional(listOf(Number.isInteger)),
    text: "string?",
    calls: "strings?",
    toolResult: "string?",
    outline: optional(isLike(OUTLINE)),
    reply: optional(isLike(REPLY)),
  },
  "model-unserved": { route: "string", status: "number" },
  gateway: { host: "string", outcome: "string" },
  "no-model": {},
  "model-elsewhere": { address: "string?" },
  "new-home": { paths: "strings", isSure: "boolean" },
  "model-hold": { request: "number" },
  "model-end": { request: "number", hungUp: "boolean" },
  effect: {
    sessionId: "string",
    name: "string",
    state: "string",
    cwd: "string?",
    output: "string?",
    text: "string?",
    runs: "number?",
    exitCode: "number?",
    printed: "number?",
  },
  mcp: {
    server: "string",
    state: "string",
    tool: "string?",
    result: "string?",
    called: "strings?",
    failed: "strings?",
    refused: "strings?",
  },
  skip: { outcome: ["not-applicable", "not-exercised"], reason: "string" },
  end: {},
};

const HEADER: Fields = {
  scenario: "string?",
  file: "string?",
  order: "number?",
  needs: [...STAGES, undefined],
  protocolVersion: optional((value) => value === 1 || value === 2),
  triesBoth: "boolean?",
  noModel: "boolean?",
  rerun: "strings?",
  system: "string?",
  named: "strings?",
  expect: optional(isLike({ tools: optional(isObject), permission: "boolean?", modelSees: "strings?" })),
};

function misfit(value: JsonObject, fields: Fields): string | undefined {
  for (const name in fields) {
    const [type, found] = [fields[name] ?? "", value[name]];
    if (typeof type === "function") {
      if (!type(found)) return `"${name}" does not have the shape that acp-check writes`;
    } else if (typeof type !== "string") {
      if (!type.includes(found as string)) return `"${name}" must be one of ${type.filter(Boolean).join(", ")}`;
    } else if (found !== undefined || !type.endsWith("?")) {
      const isList = type.startsWith("strings");
      const fits = isList
        ? Array.isArray(found) && found.every((item) => typeof item === "string")
        : type.startsWith(typeof found);
      if (!fits) return `"${name}" must be a ${isList ? "list of strings" : type.replace("?", "")}`;
    }
  }
  return undefined;
}

/** What is wrong with a stored event, if anything. Kinds from a later release pass, and the judge ignores them. */
export function eventProblem(event: JsonObject): string | undefined {
  if (typeof event.t !== "number") return '"t" must be a number of milliseconds';
  if (event.event === undefined) return misfit(event, WIRE);
  if (typeof event.event !== "string") return '"event" must be a string';
  return misfit(
    event,
    Object.hasOwn(OBSERVATIONS, event.event) ? OBSERVATIONS[event.event as Observation["event"]] : {},
  );
}

export function headerProblem(header: JsonObject): string | undefined {
  if (header.acpCheckTrace !== 1) return "the trace is not of format 1; a later acp-check may read it";
  return misfit(header, HEADER) ?? misfit(Object(header.budgets), { cancelBudgetMs: "number?", timeoutMs: "number?" });
}
