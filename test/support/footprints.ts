// Traces in which the agent's processes are looked at.
import * as t from "./traces.js";

const look = (after, facts) => ({ event: "footprint", after, processes: 1, ...facts });

export const listening = (...addresses) => [
  t.PLAIN,
  look("scenario", { ports: addresses.map((address) => ({ address, command: "agent serve" })) }),
];

export const RISING = [20, 21, 22, 23, 24, 25, 26, 27, 28];

/** A look after each turn, or after each closed session, and perhaps one more after a wait. */
export function holding(after, resource, values, afterWait = undefined) {
  const closed = (sessionId) => [t.newSession({ sessionId }), t.request("session/close", { sessionId }), t.ok()];
  return [
    t.opened({ sessionCapabilities: { close: {} } }),
    values.map((value, index) => [after === "turn" ? t.TURN : closed(`c${index}`), look(after, { [resource]: value })]),
    afterWait ? look("wait", afterWait) : [],
  ];
}

/** A first scenario. The model takes five seconds of its own. `starting` comes just after the wait for the start. */
export const taking = ({ startMs = 100, askMs = 50, memoryBytes = 1e8, alone = true, starting = [] }) => [
  { event: "spawn" },
  t.wait(startMs),
  starting,
  t.OPEN,
  t.script(),
  t.prompt(),
  t.chunk("A notice of its own. "),
  t.wait(askMs),
  t.asksModel("text", { text: "Hello" }),
  t.wait(5000),
  t.modelEnds(),
  t.chunk("Hello"),
  t.stop(),
  look("scenario", { alone, memoryBytes }),
  t.END,
];
