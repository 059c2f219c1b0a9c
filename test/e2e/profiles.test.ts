import { test } from "vitest";
import { FAULTS } from "../../fixtures/faults/index.js";
import { PROFILES } from "../../src/client/profiles/index.js";
import { check } from "../../src/index.js";
import { RULES } from "../../src/rules/index.js";
import { partsOf } from "../../src/run/plan.js";
import { SCENARIOS } from "../../suites/index.js";
import { faultLines, faulty, outcomeOf, SAMPLE } from "../support/cli.js";
import { UNSEEN_IN_DEMO } from "../support/demo.js";

const { desktop, ...others } = PROFILES;
const isAbout = (client, { isFor, concerns, protocolVersion }) =>
  protocolVersion !== 2 && ((isFor ?? concerns)?.(client) ?? true);

/** The sample agent opens no link, has config options, and runs commands in any terminal that it is offered. */
const unseenWith = ({ capabilities }) => [
  "form/link",
  "client/set-model",
  capabilities.terminal && "capability/terminal",
];
/** Only Desktop offers forms and no terminal. */
const NEED_DESKTOPS_OFFER = /^(desktop|form)\//;

test.for(Object.values(others))(
  "as $title, the sample agent passes every rule that it does as Desktop, and that client's own",
  { timeout: 400_000 },
  async (client, { expect }) => {
    const report = await check({ command: [...SAMPLE, "--model"], scriptedModel: true, client: client.name });
    expect([report.verdict, faultLines(report)]).toEqual(["pass", []]);
    const due = RULES.filter(
      (rule) => isAbout(client, rule) || (isAbout(desktop, rule) && !NEED_DESKTOPS_OFFER.test(rule.id)),
    ).filter(({ id }) => ![...UNSEEN_IN_DEMO, ...unseenWith(client)].includes(id));
    expect(due.map(({ id }) => id).filter((id) => outcomeOf(report, id) !== "passed")).toEqual([]);
    const ofDesktop = report.rules.filter(({ id }) => id.startsWith("desktop/"));
    expect(new Set(ofDesktop.map(({ outcome }) => outcome))).toEqual(new Set(["not-applicable"]));
  },
);

/** Faults that users have reported of real agents, each with the clients for which it is an error or a warning. */
const REPORTED = {
  "commands-only-early": { error: ["zed"] },
  "busy-after-stop": { warning: ["zed", "codecompanion"] },
  "shell-line-as-command": { warning: ["zed", "acpx"] },
  "has-no-shell": { error: ["jetbrains", "codecompanion"] },
  "reads-all-through-client": { warning: ["zed", "acpx"] },
  "knows-missing-by-message": { warning: ["acpx"] },
  "image-by-zed-uri": { warning: ["zed"] },
  "drops-selection-uri": { warning: ["zed"] },
  "no-set-model": { error: ["jetbrains"] },
  "refuses-current-mode": { warning: ["jetbrains"] },
  "env-var-login": { warning: ["jetbrains"] },
  "usage-to-older-build": { note: ["jetbrains"] },
  "login-not-implemented": { error: ["codecompanion"] },
  "login-replaces-key": { error: ["codecompanion"] },
  "title-lacks-command": { warning: ["zed"] },
};
/** Desktop has rules of its own against these. */
const FAIL_IN_DESKTOP = ["has-no-shell", "refuses-current-mode"];

test.concurrent.for(Object.entries(REPORTED))(
  "%s is found with all clients, and fails only those in which it breaks",
  async ([name, wanted], { expect }) => {
    const { trips, shownBy } = FAULTS.get(name);
    const planned = partsOf(SCENARIOS, { client: "all" }).find(({ client }) => client === shownBy.client);
    expect(planned.scenarios.map(({ id }) => id)).toEqual(expect.arrayContaining(shownBy.only));

    const only = ["turn/text", ...shownBy.only];
    const report = await check({ command: [...faulty(name), "--model"], scriptedModel: true, client: "all", only });
    const found = report.findings.filter(({ rule }) => rule === trips[0]);
    expect(Object.fromEntries(found.map(({ severity, clients }) => [severity, clients]))).toEqual(wanted);
    expect(report.clients.flatMap(({ client, verdict }) => (verdict === "pass" ? [] : client))).toEqual([
      ...(FAIL_IN_DESKTOP.includes(name) ? ["desktop"] : []),
      ...(wanted.error ?? []),
    ]);
  },
);
