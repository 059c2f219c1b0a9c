import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Driver, Session } from "../../src/scripting.js";
import { changesOf } from "../config.js";
import { SQUARE_PNG } from "../media.js";
import { quitMidTurn } from "../process.js";
import { answer, chat, marked, thought } from "../turns.js";
import { extra } from "./extra.js";

export const listedIds = (list: { sessions?: unknown } | undefined): unknown[] =>
  [list?.sessions].flat().map((entry) => Object(entry).sessionId);

/** One turn with as many kinds of thing to store as the agent takes. */
function richTurn(driver: Driver, session: Session): Promise<unknown> {
  const path = join(driver.cwd, "stored.txt");
  const link = driver.file("linked.txt", "Linked.\n");
  const prompt: ContentBlock[] = [
    { type: "text", text: marked(driver, "Keep all of this.") },
    { type: "resource_link", name: "linked.txt", uri: pathToFileURL(link).href },
  ];
  if (session.agent.supports("promptCapabilities.image"))
    prompt.push({ type: "image", mimeType: "image/png", data: SQUARE_PNG });
  const model = [
    ...(driver.hasTool("plan") ? [{ plan: ["Store it"] }] : []),
    ...(driver.hasTool("write") && driver.mayAllow ? [{ write: { path, content: "Stored.\n" } }] : []),
    { ...thought(driver), ...answer(driver) },
  ];
  return session.prompt(prompt, { model, permission: driver.mayAllow ? "allow" : "reject" });
}

export const sessionCorners = extra({
  id: "session/corners",
  summary:
    "Loads, in a new process, a session with attachments, a plan and a diff, whose option was changed last; two that were never prompted, one of them with an option set; and one in another folder",
  features: ["loadSession"],
  needsOwnHome: true,
  changesSettings: true,
  async run(driver) {
    const first = await driver.start();
    const [rich, unused, moved] = [await first.newSession(), await first.newSession(), await first.newSession()];
    await chat(driver, moved);
    await richTurn(driver, rich);
    const [change] = changesOf(rich).filter(({ isModel }) => !isModel);
    if (change) await rich.setOption(change.id, change.others[0]);
    // It shows whether the choice was that session's alone.
    const tuned = await first.newSession();
    if (change) await tuned.setOption(change.id, change.others[0]);
    await first.close();
    const agent = await driver.start();
    await agent.restore("session/load", rich.id);
    // An agent need not store a session that has had no turn.
    const params = { sessionId: unused.id, cwd: driver.cwd, mcpServers: [] };
    await agent.request("session/load", params, { probe: "unused-session" });
    if (change) await agent.request("session/load", { ...params, sessionId: tuned.id }, { probe: "unused-session" });
    // Nor need it let a session move.
    const cwd = driver.folder(driver.plant("the new folder's path"));
    const load = await agent.request(
      "session/load",
      { ...params, sessionId: moved.id, cwd },
      { probe: "other-folder" },
    );
    if (load.result) await chat(driver, agent.sessionAt(moved.id, load.result));
  },
});

export const quitCorners = extra({
  id: "session/quit",
  summary: "Closes stdin while a command runs, and loads that session in a new process",
  features: ["loadSession"],
  needsOwnHome: true,
  needsAllow: true,
  needsTools: ["shell"],
  async run(driver) {
    const session = await driver.open();
    await chat(driver, session);
    await quitMidTurn(driver, session);
    const params = { sessionId: session.id, cwd: driver.cwd, mcpServers: [] };
    await (await driver.start()).request("session/load", params, { probe: "cut-off-session" });
  },
});

/** Enough for an agent that counts in seconds, or stores in the background. */
const APART_MS = 2000;

export const listOrder = extra({
  id: "session/order",
  summary: "Lists two sessions, prompts the older one, and lists those of all folders",
  features: ["sessionCapabilities.list"],
  needsOwnHome: true,
  async run(driver) {
    const agent = await driver.start();
    const [one, other] = [await agent.newSession(), await agent.newSession()];
    const placeOf = async (session: Session): Promise<string> => {
      await agent.quiet(APART_MS);
      await chat(driver, session);
      await agent.quiet(APART_MS);
      // Only a new HOME has none of the user's own sessions, whose titles must stay out of a trace.
      const isOfAll = session === one && driver.machine.hasNewHome;
      const { result } = await agent.request("session/list", isOfAll ? {} : { cwd: driver.cwd });
      const ours = listedIds(result).filter((id) => id === one.id || id === other.id);
      if (ours.length < 2) return "lacks a session";
      return `has the session last used ${ours[0] === session.id ? "first" : "last"}`;
    };
    await chat(driver, one);
    const [before, after] = [await placeOf(other), await placeOf(one)];
    // A fixed order may be that of random ids.
    if (before === after || after.startsWith("lacks")) driver.saw("session/list", after);
  },
});
