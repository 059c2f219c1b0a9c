import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { FAULTS } from "../../fixtures/faults/index.js";
import { check, lint } from "../../src/index.js";
import { changesTo } from "../../src/judge/engine/baseline-changes.js";
import { RULES } from "../../src/rules/index.js";
import { faulty, folderWith, only, reportFrom } from "../support/cli.js";

const SEED = process.env.SEED ?? "20270101";
const PAIRS = Number(process.env.PAIRS ?? 6);

const explainedBy = (ids) => RULES.flatMap(({ id, explains = [] }) => (ids.includes(id) ? explains : []));
/** Runs with options of their own wait out a timeout, or cannot be joined. */
const PLAIN = [...FAULTS].filter(([, { shownBy }]) => Object.keys(shownBy).join() === "only");
/** One fault can only be taken for another of the same rule, or of one that explains it. */
const RELATED = PLAIN.flatMap(([first, { trips }]) =>
  PLAIN.filter(
    ([added, other]) => added !== first && other.trips.some((id) => [...trips, ...explainedBy(trips)].includes(id)),
  ).map(([added]) => [first, added]),
);
// By a hash, so that a new fault seldom changes which pairs are drawn.
const lot = (pair) => createHash("sha1").update(`${SEED} ${pair}`).digest("hex");
const DRAWN = RELATED.toSorted((a, b) => lot(a).localeCompare(lot(b))).slice(0, PAIRS);

const signsIn = ({ findings }) =>
  findings
    .filter(({ severity }) => severity !== "note")
    .flatMap(({ rule, subject, scenarios, explains = [] }) =>
      [...scenarios, ...explains].map((where) => `${rule} ${subject} ${where}`),
    );

test.concurrent.for(DRAWN)("a baseline for %s holds, and fails once %s is added", async (pair, { expect }) => {
  const scenarios = pair.flatMap((name) => FAULTS.get(name).shownBy.only);
  const play = async (faults) => {
    const traceDir = join(folderWith(), "traces");
    return [await check({ command: [...faulty(faults), "--model"], only: scenarios, traceDir }), traceDir] as const;
  };
  const [[alone, first], [together, both]] = [await play(pair[0]), await play(pair.join("+"))];
  const policy = { strict: true, baseline: changesTo([], alone, RULES, false).added };
  const held = await lint([first], policy);
  expect([held.verdict === "fail", held.staleBaseline]).toEqual([false, []]);
  // The first fault may keep the agent from getting as far as the second.
  const shows = signsIn(together).some((sign) => !signsIn(alone).includes(sign));
  if (shows) expect((await lint([both], policy)).verdict, signsIn(together).join("\n")).toBe("fail");
});

function withBaseline(...scenarios) {
  const path = join(folderWith(), "known.json");
  const run = async (faults, ...flags) =>
    (await reportFrom(["--baseline", path, ...only(...scenarios), ...flags, ...faulty(faults), "--model"])).report;
  return { run, entries: () => JSON.parse(readFileSync(path, "utf8")).findings };
}

test("an entry for a sweep's fault holds from run to run, and hides no second fault inside it", async ({ expect }) => {
  const { run } = withBaseline("cancel/sweep");
  await run("second-round-as-end-turn", "--update-baseline");
  expect(await run("second-round-as-end-turn")).toMatchObject({ verdict: "pass", staleBaseline: [] });
  expect((await run("deaf-after-tools+second-round-as-end-turn")).verdict).toBe("fail");
});

test("an update keeps an entry that another fault masks", async ({ expect }) => {
  const { run, entries } = withBaseline("turn/text", "tool/reject");
  await run("runs-when-refused", "--update-baseline");
  const before = entries();
  expect(before).toMatchObject([{ rule: "permission/honoured", situation: "rejected shell" }]);
  await run("runs-when-refused+crash", "--update-baseline");
  expect(entries()).toEqual(expect.arrayContaining(before));
  await run("banner", "--update-baseline");
  expect(entries()).toMatchObject([{ rule: "transport/stdout-json" }]);
});
