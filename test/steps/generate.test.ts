import { expect, test } from "vitest";
import { problemIn } from "../../src/drive/steps/check.js";
import { allSteps } from "../../src/drive/steps/step-facts.js";
import { coverageOf } from "../../src/features/explore/generate/conversations.js";
import { SeededConversations } from "../../src/features/explore/generate/seeded.js";
import { ABLE } from "../support/abilities.js";

const PLAIN = { hasShell: false, mayAllow: true, canList: false, restarts: [], choices: [] };
const firstOf = (abilities, seed = 1) =>
  Array.from({ length: 200 }, (_, number) => new SeededConversations(abilities, seed).steps(number));

test("a seed always gives the same conversations, each of them a valid file, and together they cover everything", () => {
  const conversations = firstOf(ABLE);
  expect(firstOf(ABLE)).toEqual(conversations);
  expect(firstOf(ABLE, 2)).not.toEqual(conversations);
  expect(conversations.flatMap((steps) => problemIn(steps) ?? [])).toEqual([]);
  expect(Object.values(coverageOf(conversations.flat()))).not.toContain(0);
  expect(conversations.filter(([first]) => first?.restart)).toEqual([]);
});

test("nothing is generated that the agent does not offer, or that the user forbids", () => {
  expect(JSON.stringify(firstOf(PLAIN))).not.toMatch(/"(job|restart|set|mode|request)"/);
  expect(JSON.stringify(firstOf({ ...ABLE, mayAllow: false }))).not.toContain("allow");
});

test("no step runs a command or copies a file", () => {
  const steps = allSteps([1, 2, 3].flatMap((seed) => firstOf({ ...ABLE, promptsBehindStop: true }, seed).flat()));
  expect(steps.length).toBeGreaterThan(1000);
  expect(steps.filter((step) => "run" in step || "from" in step || "services" in step)).toEqual([]);
});

test("shrinking keeps only what it takes", async () => {
  const conversations = new SeededConversations(ABLE, 1);
  const shows = (steps) =>
    steps.some(
      (step, index) => step.restart && steps.slice(0, index).some(({ permission }) => permission === "reject"),
    );
  const number = firstOf(ABLE).findIndex((steps) => steps.length > 6 && shows(steps) && steps.at(-1).restart);
  expect(await conversations.shrink(number, 12, async (steps) => shows(steps))).toEqual([
    { prompt: expect.any(String), model: [{ job: "quick" }, { say: expect.any(String) }], permission: "reject" },
    { restart: "load" },
  ]);
});

test("only a client with the habit prompts right behind a cancel, and in the same session", () => {
  const followedFor = (abilities) =>
    Array.from({ length: 50 }, (_, index) => new SeededConversations(abilities, 1).steps(index + 1))
      .flat()
      .filter(({ behindCancel }) => behindCancel);
  const followed = followedFor({ ...ABLE, promptsBehindStop: true });
  expect([followedFor(ABLE), problemIn(followed)]).toEqual([[], undefined]);
  expect(new Set(followed.map(({ session, behindCancel: [next] }) => session === next.session))).toEqual(
    new Set([true]),
  );
});
