import { expect, onTestFinished, test, vi } from "vitest";
import { Intake } from "../../src/report/workbench/intake.js";

function intakeWithLog() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const taken = [];
  const intake = new Intake((event) => taken.push(event));
  const offer = (shown, more) => intake.offer({ shown, isChanged: false, isAgentsNotification: true, ...more });
  return { intake, offer, taken };
}

test("what seems to begin a secret waits for its lasting form, and keeps its place", () => {
  const { intake, offer, taken } = intakeWithLog();
  offer("plain");
  offer("hidden", { isChanged: true });
  offer("behind");
  expect(taken).toEqual(["plain"]);
  for (const clean of ["plain", "harmless", "behind"]) intake.confirm(clean);
  vi.runAllTimers();
  expect(taken).toEqual(["plain", "harmless", "behind"]);
});

test.for([
  ["a second has passed", () => vi.advanceTimersByTime(1000), []],
  ["a request comes", (offer) => offer("request", { isAgentsNotification: false }), ["request"]],
])("it is shown hidden, and once only, when %s", ([, happen, more]) => {
  const { intake, offer, taken } = intakeWithLog();
  offer("hidden", { isChanged: true });
  happen(offer);
  expect(taken).toEqual(["hidden", ...more]);
  for (const clean of ["harmless", ...more]) intake.confirm(clean);
  expect(taken).toEqual(["hidden", ...more]);
});
