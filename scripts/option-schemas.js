const strictObject = (properties, more = {}) => ({ type: "object", additionalProperties: false, properties, ...more });
const TEXT = { type: "string" };
const TEXTS = { type: "array", items: TEXT };

/** The API takes the config's keys. Its times may be numbers, and its baseline is a list of entries. */
function apiSchema(config, baseline) {
  // A program may pass a report's findings as they are.
  const entry = { ...baseline.$defs.entry, additionalProperties: true };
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

/** A prompt's options in the API are those of a step in a scenario file, as far as both have them. */
function promptSchema({ $defs }) {
  const { job, ...replyKeys } = $defs.reply.properties;
  const step = strictObject(replyKeys);
  const answer = { enum: [...$defs.answer.enum, "cancelled", "custom", "hold"] };
  const properties = {
    model: { ...step, type: ["object", "array"], items: step },
    modelAfterCancel: step,
    modelShouldSee: TEXT,
    permission: { items: answer, minItems: 1, if: { type: "array" }, else: answer },
    watch: { type: "array" },
    cancelAtOnce: { type: "boolean" },
    cancelMarks: { type: "object" },
    answersAtOnce: { type: "boolean" },
    giveUpAfterMs: { type: "number" },
    retriesForMs: { type: "number" },
    probe: TEXT,
    meta: { type: "object" },
    idempotencyKey: TEXT,
  };
  return strictObject(properties, { $defs: { reply: step, call: $defs.call, planEntry: $defs.planEntry } });
}

/** What users may write: a config file, the API's options, and the options of a prompt. */
export const optionSchemas = (config, scenario, baseline) => ({
  config,
  api: apiSchema(config, baseline),
  prompt: promptSchema(scenario),
});
