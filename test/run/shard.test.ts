import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { partsOf } from "../../src/run/plan.js";
import { scenariosFor } from "../../src/run/select.js";
import { shardOf } from "../../src/run/shard.js";
import { SCENARIOS } from "../../suites/index.js";
import { cli, faultLines, faulty, folderWith, only, reportFrom } from "../support/cli.js";

describe.each([{}, { protocol: "both" }, { client: "all", protocol: "both" }])("with %j", (choice) => {
  const parts = partsOf(scenariosFor(SCENARIOS, choice), choice);
  const labelsIn = (shares) => shares.flatMap((own, at) => [...own].map(([one, shard]) => ({ ...shard, one, at })));

  test.each([1, 2, 3, 7])("%d shards have each scenario once, and about the same weight", (count) => {
    const shards = Array.from({ length: count }, (_, at) => labelsIn(shardOf(parts, `${at + 1}/${count}`)));
    const own = shards.map((labels) => labels.filter(({ repeats }) => !repeats));
    expect(own.flatMap((labels) => labels.map(({ one, at }) => `${at} ${one.id}`)).sort()).toEqual(
      parts.flatMap(({ scenarios }, at) => scenarios.map(({ id }) => `${at} ${id}`)).sort(),
    );
    expect(own.map((labels) => labels[0].scenarios)).toEqual(own.map(({ length }) => length));
    expect(shards.map(([{ one }]) => one.id)).toEqual(Array(count).fill("turn/text"));
    const weights = own.map((labels) => labels.reduce((sum, { one }) => sum + one.weight, 0));
    const [mean, heaviest] = [
      weights.reduce((a, b) => a + b) / count,
      Math.max(...SCENARIOS.map(({ weight }) => weight)),
    ];
    expect(Math.max(...weights)).toBeLessThanOrEqual(Math.max(mean, heaviest) * 1.25);
  });
});

test.each([
  [["--shard", "0/2"], "such as 1/2"],
  [["--shard", "3/2"], "such as 1/2"],
  [["--shard", "2"], "such as 1/2"],
  [["--shard", "1/3", ...only("turn/text", "session/new")], "cannot fill 3 shards"],
  [["--shard", "1/2", "--explore", "1s"], "--shard does not go with it"],
])("%j is refused", async (flags, words) => {
  const { exitCode, stderr } = await cli(["demo", ...flags]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(words)]);
});

describe("lint of the shards' traces", () => {
  const words = [
    "--strict",
    ...only("turn/text", "turn/several", "session/new", "stop/max-tokens", "stop/refusal"),
    "--",
  ];
  const agent = [...faulty("token-limit-as-end-turn"), "--model"];
  const played = folderWith();
  const copy = () => {
    const folder = folderWith();
    cpSync(played, folder, { recursive: true });
    return folder;
  };
  let shards;
  beforeAll(async () => {
    shards = await Promise.all(
      ["1/2", "2/2"].map((shard) => reportFrom(["--shard", shard, "--trace-dir", played, ...words, ...agent])),
    );
  });
  const gist = ({ report }) => [
    report.verdict,
    faultLines(report),
    report.scenarios.map(({ id }) => id),
    report.rules,
    report.notices,
  ];

  test("gives the whole run's report, though each shard has its own verdict", async () => {
    expect(shards.map(({ report }) => report.verdict).sort()).toEqual(["fail", "pass"]);
    expect(shards[1].screen).toContain("This is shard 2/2");
    expect(gist(await reportFrom(["lint", "--strict", played]))).toEqual(gist(await reportFrom([...words, ...agent])));
  });

  test("never passes without a shard, or with a trace of one missing", async () => {
    const [lacksShard, lacksTrace] = [copy(), copy()];
    const failing = shards.findIndex(({ report }) => report.verdict === "fail") + 1;
    for (const name of readdirSync(lacksShard))
      if (readFileSync(join(lacksShard, name), "utf8").includes(`"shard":{"index":${failing}`))
        rmSync(join(lacksShard, name));
    rmSync(join(lacksTrace, "stop.max-tokens.ndjson"));
    for (const [folder, notice] of [
      [lacksShard, `No trace is of shard ${failing}/2`],
      [lacksTrace, `Shard ${failing}/2 lacks 1 trace`],
    ]) {
      const { exitCode, screen } = await reportFrom(["lint", "--strict", folder]);
      expect([exitCode, screen]).toEqual([3, expect.stringContaining(notice)]);
    }
  });

  test("does not join shards that were given other scenarios", async () => {
    const folder = copy();
    await cli(["demo", "--shard", "2/2", "--trace-dir", folder, ...only("turn/text", "session/new", "session/list")]);
    expect((await reportFrom(["lint", "--strict", folder])).screen).toContain("not parts of one run");
  });

  test("keeps a fault that only the second shard's opening turn had", async () => {
    const folder = copy();
    const path = join(folder, "turn.text.shard-2.ndjson");
    writeFileSync(path, readFileSync(path, "utf8").replace("end_turn", "finished"));
    const { report } = await reportFrom(["lint", "--strict", folder]);
    expect(report.findings.flatMap(({ scenarios }) => scenarios)).toContain(path);
  });
});
