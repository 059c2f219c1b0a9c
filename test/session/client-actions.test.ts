import { expect, test } from "vitest";
import { sentDuring, wasSentDuring } from "../../src/session/client-actions.js";
import { Fold } from "../../src/session/fold.js";
import * as t from "../support/traces.js";

function turnOf(steps) {
  const fold = new Fold(undefined);
  for (const event of t.eventsOf(steps)) fold.push(event, event);
  return fold.state.conversation.turns[0];
}

test("a turn that is polled for long still knows its load and its first disturbance", () => {
  const polls = Array(100).fill([t.request("session/list"), t.ok({ sessions: [] })]);
  const load = [t.request("session/load", { ...t.S, ...t.NEW }), t.ok()];
  const turn = turnOf([t.OPEN, t.prompt(), load, t.prompt(), polls, { event: "stdin-closed" }]);
  expect([turn.disturbedBy, wasSentDuring(turn, "session/load")]).toEqual(["overlap", true]);
  expect(turn.actions.length).toBeLessThan(30);
  expect(sentDuring(turn).at(-1)).toMatchObject({ method: "session/list", elsewhere: true });
});
