import { expect, test } from "vitest";
import { Activities } from "../../src/drive/activity.js";

test("an id that cannot be made into text does not stop the client from following a session", () => {
  const activities = new Activities();
  for (const terminalId of [{ toString: 1 }, "x1"])
    activities.update({
      sessionId: "s1",
      update: { sessionUpdate: "terminal_update", terminalId, capabilities: { cancel: {} } },
    });
  expect(activities.of("s1").cancellable.get("terminal/cancel x1").params).toEqual({
    sessionId: "s1",
    terminalId: "x1",
  });
});
