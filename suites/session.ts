import { join } from "node:path";
import {
  type Connection,
  type Driver,
  defineScenario,
  LOOKS_IN_SERIES,
  type ModelStep,
  outlasting,
  PATIENCE,
  queueTimeOf,
  type Scenario,
  type Session,
} from "../src/scripting.js";
import { probing } from "./probing.js";
import { answer, chat, duringTurn, HELD, isMidStream, marked, TOO_QUICK, thought } from "./turns.js";
import { canWork, newWork, reading } from "./work.js";

export const INVENTED_ID = "7c1d0a52-93be-4e60-b8f4-0ac9c4ec0000";
const MOST_PAGES = 20;

/** Some agents store a session only once it has had a turn. */
async function usedSession(driver: Driver): Promise<Session> {
  const session = await driver.open();
  await chat(driver, session);
  return session;
}

/** Gives a process in which the session is not active: its own once it is closed, or else a new one. */
async function withoutSession(driver: Driver, session: Session): Promise<Connection> {
  const { agent } = session;
  if (agent.supports("sessionCapabilities.close") && (await session.request("session/close")).result) return agent;
  return restarted(driver, session);
}

async function listAll(agent: Connection, cwd: string): Promise<void> {
  let cursor: unknown;
  for (let page = 0; page < MOST_PAGES; page++) {
    cursor = (await agent.request("session/list", { cwd, cursor })).result?.nextCursor;
    if (typeof cursor !== "string") return;
  }
}

/** Opens, uses and closes one session after another, and looks each time at what the agent still holds. */
async function comeAndGo(driver: Driver, agent: Connection): Promise<void> {
  await agent.weighAfter("close");
  for (let looks = 1; looks < LOOKS_IN_SERIES.close; looks++) {
    const session = await agent.newSession({ mcpServers: [await driver.mcpServer("stdio")] });
    // Some agents set a session up only for its first turn.
    if (driver.usesModel) await chat(driver, session);
    if (!(await session.request("session/close")).result) return;
    await agent.weighAfter("close");
  }
}

interface Beside {
  second?: Session;
  /** How long after the first one's turn was let go it opened, if it had not by then. */
  lateMs?: number;
}

/** Opens and prompts a second session during a turn of the first. */
async function openBeside(driver: Driver, first: Session, extraMs = 0): Promise<Beside> {
  const outcome: Beside = {};
  let letGoAt: number | undefined;
  await duringTurn(driver, first, async (turn) => {
    void turn.lasts(queueTimeOf(driver) + extraMs).then((isRunning) => {
      if (isRunning && driver.usesModel) letGoAt = performance.now();
      turn.release();
    });
    outcome.second = await first.agent.newSession();
    if (letGoAt !== undefined) outcome.lateMs = performance.now() - letGoAt;
    await outcome.second.prompt(marked(driver, `In the second session: ${driver.prompts.text}`), {
      model: { say: marked(driver, "Words for the second session only.") },
    });
  });
  return outcome;
}

/** Work that goes well, and then work that fails, as far as the agent has the tools. */
function mixedWork(driver: Driver): ModelStep[] {
  if (!driver.mayAllow || !canWork(driver)) return [];
  const failing = driver.hasTool("shell")
    ? [{ shell: driver.job({ failing: true }).command }]
    : reading(driver, join(driver.cwd, "missing.txt"));
  return [...newWork(driver).steps, ...failing].map((step) => ({ say: marked(driver, "One moment."), ...step }));
}

/** The turn after its tools shows how the agent keeps those in its history when there is no restart. */
async function sessionWithPast(driver: Driver): Promise<Session> {
  const session = await driver.open();
  const rounds = mixedWork(driver);
  await session.prompt(marked(driver, driver.prompts.text), {
    model: [...rounds, { ...thought(driver), ...answer(driver) }],
    permission: rounds.length > 0 ? "allow" : "reject",
  });
  await chat(driver, session, thought(driver));
  return session;
}

async function restarted(driver: Driver, { agent }: Session): Promise<Connection> {
  await agent.close();
  return driver.start();
}

async function takeUp(driver: Driver, agent: Connection, verb: "load" | "resume", id: string): Promise<Session> {
  const session = await agent.restore(`session/${verb}`, id);
  await agent.quiet(500);
  await chat(driver, session);
  return session;
}

const restoring = (verb: "load" | "resume", feature: string): Scenario =>
  defineScenario({
    id: `session/${verb}`,
    process: "shared",
    summary: `session/${verb} in a new process, then another turn; and both again ${verb === "load" ? "in a third" : "after a close"}`,
    features: [feature],
    adaptsToModel: true,
    async run(driver) {
      const first = await sessionWithPast(driver);
      let agent = await restarted(driver, first);
      if (agent.supports("sessionCapabilities.list")) await listAll(agent, driver.cwd);
      const second = await takeUp(driver, agent, verb, first.id);
      // A start is dear, and the two ways to restore a session mostly share their store.
      if (verb === "load" || agent.supports("sessionCapabilities.close")) {
        agent = await (verb === "load" ? restarted : withoutSession)(driver, second);
        await takeUp(driver, agent, verb, first.id);
      }
      await agent.request(
        `session/${verb}`,
        { sessionId: INVENTED_ID, cwd: driver.cwd, mcpServers: [] },
        probing("unknown-session"),
      );
    },
  });

export const session = [
  defineScenario({
    id: "session/new",
    process: "shared",
    summary: "Two new sessions; the second has an additional directory where advertised",
    needs: "session",
    async run(driver) {
      const { agent } = await driver.open();
      await agent.newSession();
      if (!agent.supports("sessionCapabilities.additionalDirectories")) return;
      await agent.newSession({ additionalDirectories: [driver.folder("extra")] });
    },
  }),
  defineScenario({
    id: "session/system-prompt",
    process: "shared",
    summary: "A system prompt, one with an unknown mode, and one with a link",
    needs: "session",
    features: ["sessionCapabilities.systemPrompt"],
    async run(driver) {
      const { agent } = await driver.open();
      const offer = (mode: string, block: object, options = {}): Promise<unknown> =>
        agent.request(
          "session/new",
          { cwd: driver.cwd, mcpServers: [], systemPrompt: { mode, content: [block] } },
          options,
        );
      const text = { type: "text", text: "Be brief." };
      await offer("append", text);
      if (driver.protocolVersion === 2 && agent.supports("sessionCapabilities.systemPrompt.mode.override"))
        await offer("override", text);
      await offer("_acp-check-unknown", text, probing("system-prompt-mode"));
      await offer(
        "append",
        { type: "resource_link", uri: "file:///notes.txt", name: "notes.txt" },
        probing("system-prompt-content"),
      );
    },
  }),
  restoring("load", "loadSession"),
  restoring("resume", "sessionCapabilities.resume"),
  defineScenario({
    id: "session/list",
    process: "shared",
    summary: "Lists sessions page by page, for a folder with none, and with an invented cursor",
    features: ["sessionCapabilities.list"],
    async run(driver) {
      const { agent } = await usedSession(driver);
      await agent.quiet(outlasting(PATIENCE.storing));
      await listAll(agent, driver.cwd);
      await agent.request("session/list", { cwd: driver.folder("unused") }, { quick: true });
      await agent.request("session/list", { cwd: driver.cwd, cursor: "acp-check-invented" }, { quick: true });
    },
  }),
  defineScenario({
    id: "session/close",
    process: "shared",
    summary: "Closes an idle session, closes it again, closes another in mid-turn, then four with an MCP server",
    features: ["sessionCapabilities.close"],
    async run(driver) {
      const idle = await usedSession(driver);
      if (!(await idle.request("session/close")).result) return;
      await idle.request("session/prompt", { prompt: [{ type: "text", text: driver.prompts.text }] }, { quick: true });
      await idle.request("session/close", {}, { quick: true });
      if (driver.protocolVersion === 2) await idle.agent.quiet(500);
      const busy = await idle.agent.newSession();
      const turn = busy.start(driver.prompts.long, { model: HELD });
      if (await isMidStream(driver, turn)) await busy.request("session/close", {}, { quick: true });
      await turn.lasts(outlasting(PATIENCE.readingClose));
      turn.release();
      await turn.finish();
      await comeAndGo(driver, idle.agent);
    },
  }),
  defineScenario({
    id: "session/delete",
    process: "shared",
    summary: "Closes and deletes a session that the run made, lists what is left, and deletes it again",
    features: ["sessionCapabilities.delete"],
    async run(driver) {
      const doomed = await usedSession(driver);
      // What deleting an active session does is up to the agent.
      const agent = await withoutSession(driver, doomed);
      if (!(await agent.request("session/delete", { sessionId: doomed.id })).result) return;
      if (agent.supports("sessionCapabilities.list")) await listAll(agent, driver.cwd);
      await agent.request("session/delete", { sessionId: doomed.id }, { quick: true });
    },
  }),
  defineScenario({
    id: "session/title",
    process: "shared",
    summary:
      "Sets a title before a first turn, an empty one, one for an unknown session, and one for a session that is not active",
    features: ["sessionCapabilities.title"],
    async run(driver) {
      const named = await driver.open();
      const rename = (agent: Connection, title: string, sessionId = named.id, options = {}): Promise<unknown> =>
        agent.request("session/set_title", { sessionId, title }, options);
      const list = async (agent: Connection): Promise<unknown> =>
        agent.supports("sessionCapabilities.list") && listAll(agent, driver.cwd);
      await rename(named.agent, "First name");
      await chat(driver, named);
      // An agent that makes up titles does so beside the first turn, or just after it.
      await named.agent.quiet(300);
      await list(named.agent);
      await rename(named.agent, "", named.id, probing("empty-title"));
      await rename(named.agent, "No such session", INVENTED_ID, probing("unknown-session"));
      const agent = await withoutSession(driver, named);
      await rename(agent, "Second name");
      await list(agent);
    },
  }),
  defineScenario({
    id: "session/concurrent",
    process: "shared",
    summary: "Opens and prompts a second session during the first one's turn, then cancels the second during another",
    async run(driver) {
      const first = await usedSession(driver);
      const beside = await openBeside(driver, first);
      const { lateMs } = beside;
      // Opening a session can outlast the wait for an agent that takes one thing at a time. Such a one is hardly late.
      const { second: other } =
        lateMs === undefined ? beside : await driver.alone(() => openBeside(driver, first, 2 * lateMs));
      if (!other) return driver.skip(TOO_QUICK);
      await duringTurn(driver, first, async (turn) => {
        first.agent.notify("session/cancel", { sessionId: other.id });
        await turn.lasts(300);
      });
    },
  }),
];
