const TEXT = { type: "string" };
const TEXTS = { type: "array", items: TEXT };

/** The API takes the config's keys. Its times may be numbers, and its baseline is a list of entries. */
function apiSchema(config, baseline) {
  // A program may pass a report's findings as they are.
  const entry = { ...baseline.$defs.entry, additionalProperties: true };
  const own = {
    command: TEXTS,
    folder: TEXT,
    shard: TEXT,
    baseline: { type: "array", items: entry },
    updateSnapshot: { type: "boolean" },
    extraScenarios: { type: "array" },
    extraRules: { type: "array" },
    signal: {},
  };
  const time = { ...config.$defs.time, type: ["string", "number"] };
  return { ...config, properties: { ...config.properties, ...own }, $defs: { ...config.$defs, time } };
}

/** In the API a reply has no `job` but the switches of the built-in scenarios, and a permission request has three more answers. */
function promptSchema({ $defs }) {
  const { job, ...written } = $defs.reply.properties;
  const flag = { type: "boolean" };
  const properties = { ...written, limitSeconds: { type: "number" }, inOwnWords: flag, fromProxy: flag };
  const answer = { enum: [...$defs.answer.enum, "cancelled", "custom", "hold"] };
  return { ...$defs.promptOptions, $defs: { ...$defs, answer, reply: { ...$defs.reply, properties } } };
}

/** What users may write: a config file, the API's options, and the options of a prompt. */
export const optionSchemas = (config, scenario, baseline) => ({
  config,
  api: apiSchema(config, baseline),
  prompt: promptSchema(scenario),
});
