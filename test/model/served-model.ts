import { expect, onTestFinished } from "vitest";
import { serveOnLoopback } from "../../src/machine/http/loopback.js";
import { Originals } from "../../src/model/originals.js";
import { ScriptedTexts } from "../../src/model/scripted-texts.js";
import { ScriptedModel } from "../../src/model/server.js";
import { KnownShapes } from "../../src/model/shapes.js";
import { StoredReplies } from "../../src/model/stored-replies.js";
import { Latch } from "../../src/support/wait.js";

export const PROMPT = "Say something";
export const TEXT = "Grüße aus Köln, 你好 and a wave 👋";
export const THOUGHT = "First I weigh it, and then I answer.";
export const SHELL = { type: "object", properties: { command: { type: "string" } }, required: ["command"] };
export const AWKWARD_COMMANDS = [
  'printf "a\\tb\n" > \'ü "x".txt\' \u0001\u2028',
  "👋👋👋👋👋👋👋👋👋👋👋👋👋👋👋👋👋👋👋",
];

/** A model that follows these steps for PROMPT, until the test ends. `ended` opens with its first reply's end. */
export async function serve(steps) {
  const [events, faults] = [[], []];
  const ended = new Latch();
  let number = 0;
  const model = new ScriptedModel({
    emit(event) {
      events.push(event);
      if (event.event === "model-end") ended.open();
    },
    fail: (error) => faults.push(error),
    nextNumber: () => ++number,
    use: {},
    shapes: new KnownShapes(),
    stored: new StoredReplies(),
    scriptedTexts: new ScriptedTexts(),
    originals: new Originals(),
    overrides: {},
    workspace: "/work",
  });
  const { url, close } = await serveOnLoopback((...exchange) => model.route(...exchange), model.troubles);
  onTestFinished(() => {
    close();
    expect(faults).toEqual([]);
  });
  const held = new Latch();
  const onMoment = (name) => name === "held" && held.open();
  const script = model.script({ sessionId: "session", signs: [PROMPT], steps: [steps].flat(), onMoment });
  return { url, events, script, ended, held, model, close };
}
