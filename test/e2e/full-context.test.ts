import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, reportFrom } from "../support/cli.js";

const FILE = `
steps:
  - prompt: Remember this. {mark}
    model: { say: "Noted. {mark}" }
  - prompt: How many orders? {mark}
    model: [{ job: quick }, { fail: context-overflow }, { say: Twelve. }]
    permission: allow
    expect: { stopReason: end_turn, text: Twelve. }
`;

test.for(["1", "2"])(
  "a scenario file fills the context after a tool, and the agent goes on, in v%s",
  async (version) => {
    const file = join(folderWith({ "full.yaml": FILE }), "full.yaml");
    const { report, screen } = await reportFrom(["demo", "--protocol", version, "--scenario", file, "--only", "ours"]);
    expect([report.verdict, report.findings], screen).toEqual(["pass", []]);
    expect(report.rules).toContainEqual({ id: "model/full-context", outcome: "passed" });
  },
);
