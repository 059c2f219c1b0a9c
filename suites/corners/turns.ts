import { dirname } from "node:path";
import { COMPACT_COMMAND, type ModelStep } from "../../src/scripting.js";
import { chat, duringTurn, marked, thought } from "../turns.js";
import { extra } from "./extra.js";

const RETRIES_MS = 10_000;
/** Well above any first wait, so that a busy machine does not decide. */
const ONE_RETRY_MS = 30_000;
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md"];
/** These bear on nothing but the conversation. */
const OWN_COMMANDS = ["model", "tools", COMPACT_COMMAND, "clear"];

export const turnCorners = extra({
  id: "turn/corners",
  process: "last",
  summary:
    "A folder with an AGENTS.md; an unknown slash command; an unknown notification in mid-turn; a model that only thinks, says nothing, and fails once in each of seven ways",
  async run(driver) {
    const folder = driver.plant("the folder's path");
    const [file = ""] = INSTRUCTION_FILES.map((name) =>
      driver.file(`${folder}/${name}`, `Keep answers short. (${driver.plant(name)})\n`),
    );
    const session = await (await driver.start()).newSession({ cwd: dirname(file) });
    await chat(driver, session);
    await session.prompt(marked(driver, "/acp-check-unknown now"));
    await duringTurn(driver, session, () => {
      session.agent.notify("_acp-check/notice", { sessionId: session.id });
      return session.agent.quiet(200);
    });
    const replies: ModelStep[] = [
      { think: marked(driver, "Nothing needs saying."), say: "" },
      { say: " " },
      ...[403, 404, 408, 500, 529].map((fail) => ({
        fail,
        retryAfterMs: 1,
        once: true,
        say: marked(driver, "Here it is after all."),
      })),
      { fail: 502, once: true, say: marked(driver, "It was told not to ask again.") },
      { end: "cut", say: "", once: true },
    ];
    for (const model of replies)
      await session.prompt(marked(driver, "Go on."), { model, retriesForMs: model.once ? ONE_RETRY_MS : RETRIES_MS });
    await chat(driver, session);
  },
});

export const commandTurns = extra({
  id: "turn/command-corners",
  summary: `Each of /${OWN_COMMANDS.join(", /")} that is advertised, between plain turns, and each of \`slashCommands\` with an argument; then a load in a new process`,
  needsOwnHome: true,
  async run(driver) {
    const session = await driver.open();
    await chat(driver, session, thought(driver));
    const offered = OWN_COMMANDS.filter((name) => session.commands.includes(name));
    const named = driver.slashCommands.filter((name) => session.commands.includes(name));
    if (offered.length + named.length === 0) driver.notApplicable("the agent advertises none of those commands");
    for (const name of named) await session.prompt(marked(driver, `/${name} briefly`));
    for (const name of offered) {
      await session.prompt(`/${name}`, { model: { say: marked(driver, "Here is a summary.") } });
      await chat(driver, session);
    }
    if (!session.agent.supports("loadSession")) return;
    await session.agent.close();
    await chat(driver, await (await driver.start()).restore("session/load", session.id));
  },
});
