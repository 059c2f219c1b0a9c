const strictObject = (properties, more = {}) => ({ type: "object", additionalProperties: false, properties, ...more });
const TEXT = { type: "string" };
const TEXTS = { type: "array", items: TEXT };

/** The API takes the config's keys. Its times may be numbers, and its baseline is a list of entries. */
function apiSchema(config) {
  const entry = { type: "object", required: ["rule", "subject"], properties: { rule: TEXT, subject: TEXT } };
  const own = {
    command: TEXTS,
    folder: TEXT,
    baseline: { type: "array", items: entry },
    extraScenarios: { type: "array" },
    extraRules: { type: "array" },
    signal: {},
  };
  const time = { ...config.$defs.time, type: ["string", "number"] };
  return { ...config, properties: { ...config.properties, ...own }, $defs: { ...config.$defs, time } };
}

const allRequired = (properties) => strictObject(properties, { required: Object.keys(properties) });
const COUNT = { type: "integer", minimum: 0 };
const CALL = strictObject(
  { name: TEXT, arguments: { type: "object" }, ifOffered: { type: "boolean" } },
  { required: ["name"] },
);
const PLAN_ENTRY = allRequired({ text: TEXT, status: { enum: ["pending", "in_progress", "completed"] } });

const STEP = strictObject({
  think: TEXT,
  say: TEXT,
  shell: { type: ["string", "array"], items: TEXT },
  read: TEXT,
  search: TEXT,
  write: allRequired({ path: TEXT, content: TEXT }),
  edit: allRequired({ path: TEXT, oldText: TEXT, newText: TEXT }),
  plan: { type: "array", items: { ...PLAN_ENTRY, type: ["string", "object"] } },
  call: { ...CALL, type: ["object", "array"], items: CALL },
  tokens: strictObject({ input: COUNT, output: COUNT, cached: COUNT }, { required: ["input", "output"] }),
  end: { enum: ["max-tokens", "refusal", "cut", "stream-error", "no-finish"] },
  fail: { type: "integer", minimum: 200, maximum: 599 },
  hold: { enum: ["before-first-token", "after-first-token", "before-last-token"] },
  splitCharacters: { type: "boolean" },
});

const PROMPT = strictObject({
  model: { ...STEP, type: ["object", "array"], items: STEP },
  modelShouldSee: TEXT,
  permission: { enum: ["allow", "reject", "allow-always", "reject-always", "error", "unoffered", "cancelled", "hold"] },
  watch: { type: "array" },
  cancelAtOnce: { type: "boolean" },
  giveUpAfterMs: { type: "number" },
  retriesForMs: { type: "number" },
  probe: TEXT,
  meta: { type: "object" },
});

/** What users may write: a config file, the API's options, and the options of a prompt. */
export const optionSchemas = (config) => ({ config, api: apiSchema(config), prompt: PROMPT });
