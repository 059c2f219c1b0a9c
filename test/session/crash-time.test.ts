import { expect, test } from "vitest";
import { Fold } from "../../src/session/fold.js";

test("a process that has written nothing has been silent since its own start", () => {
  const fold = new Fold(undefined);
  for (const event of [
    { t: 0, event: "spawn" },
    { t: 30_000, event: "spawn", process: 2 },
    { t: 30_160, event: "exit", code: 1, process: 2 },
  ])
    fold.push(event, event);
  expect(fold.state.conversation.connection.exit.silentMs).toBe(160);
});
