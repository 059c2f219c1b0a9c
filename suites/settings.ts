import { type Driver, defineScenario, type Session } from "../src/scripting.js";
import { STDIO, useMcp } from "./mcp.js";
import { answer, chat, marked } from "./turns.js";

/** Another model may be served from elsewhere, and never answer. */
const OTHER_MODEL_MS = 15_000;
const SYSTEM_PROMPT = "sessionCapabilities.systemPrompt";
const RESTORES = [
  ["session/load", "loadSession"],
  ["session/resume", "sessionCapabilities.resume"],
] as const;

const providerOf = (model: string): string => model.slice(0, model.lastIndexOf("/") + 1);
/** A choice such as `gpt[high]` is the same model with another setting. */
const baseOf = (model: string): string => model.replace(/[[(].*/, "");

/** Chooses another model of the same provider, and prompts it. Returns a function that puts the old one back. */
async function tryOtherModel(driver: Driver, session: Session): Promise<(session: Session) => Promise<unknown>> {
  const {
    id = "",
    current,
    choices = [],
  } = session.options.find(({ id, category }) => (category ?? id) === "model") ?? {};
  const old = String(current);
  const other = choices.findLast((choice) => baseOf(choice) !== baseOf(old) && providerOf(choice) === providerOf(old));
  const putBack = (later: Session): Promise<unknown> => later.setOption(id, current);
  if (other === undefined || !session.agent.mayChangeSettings()) return async () => {};
  if (!(await session.setOption(id, other)).result) return async () => {};
  const model = answer(driver);
  const { text } = await session.prompt(marked(driver, driver.prompts.text), { model, giveUpAfterMs: OTHER_MODEL_MS });
  if (text.includes(model.say ?? "")) return putBack;
  await putBack(session);
  return async () => {};
}

export const settings = defineScenario({
  id: "session/settings",
  process: "last",
  summary: "A system prompt and another model; then a load and a resume in a new process, each with an MCP server",
  needsModel: true,
  changesSettings: true,
  async run(driver) {
    if (!driver.mayHaveSettings) driver.needFeature(...RESTORES.map(([, feature]) => feature), SYSTEM_PROMPT);
    const first = await driver.start();
    const restores = RESTORES.flatMap(([method, feature]) => (first.supports(feature) ? method : []));
    const content = [{ type: "text", text: marked(driver, "Be brief.") }];
    const params = first.supports(SYSTEM_PROMPT) ? { systemPrompt: { mode: "append", content } } : {};
    // An agent may store the choice of model for all its sessions, so those are opened before it is made.
    const sessions: Session[] = [];
    do {
      sessions.push(await first.newSession(params));
      await chat(driver, sessions.at(-1) as Session);
    } while (sessions.length < restores.length);
    const putBacks = [];
    for (const session of sessions) putBacks.push(await tryOtherModel(driver, session));

    if (restores.length > 0) await first.close();
    const agent = restores.length > 0 ? await driver.start() : first;
    for (const [index, method] of restores.entries()) {
      const mcpServers = agent.supports(STDIO) ? [await driver.mcpServer("stdio")] : [];
      sessions[index] = await agent.restore(method, sessions[index]?.id ?? "", { ...params, mcpServers });
      await useMcp(driver, sessions[index], "stdio");
    }
    for (const [index, session] of sessions.entries()) await putBacks[index]?.(session);
  },
});
