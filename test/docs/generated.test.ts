// These pages come from the source and the schemas. `npm run docs` rewrites them.

import { expect, test } from "vitest";
import { FAULTS, REGISTRY_FAULTS } from "../../fixtures/faults/index.js";
import { PROFILES } from "../../src/client/profiles/index.js";
import { FLAWS } from "../../src/rules/client/flaws.js";
import { ALL_RULES } from "../../src/rules/index.js";
import { groupBy } from "../../src/support/lists.js";
import { isForSnapshot } from "../../src/trace/events.js";
import { SCENARIOS } from "../../suites/index.js";
import { ROWS } from "../support/requirements-v2.js";
import { optionsPage, scenarioKeysPage } from "./key-pages.js";
import { code, page, prose, table } from "./markdown.js";
import { typesPage } from "./types-page.js";

const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
const REQUIREMENTS = Object.entries({
  TRANSPORT: upTo(2),
  JSONRPC: upTo(7),
  INIT: upTo(4),
  SCHEMA: upTo(2),
  SESSION: [1, 2, 3, 4, 6],
  PROMPT: upTo(4),
  PROMPTCAP: upTo(3),
  CANCEL: upTo(2),
  PERM: upTo(2),
  LOAD: upTo(3),
  RESUME: upTo(2),
  LIST: upTo(3),
  DELETE: upTo(3),
  CLOSE: upTo(3),
  ADDDIRS: [1],
  SYSPROMPT: upTo(3),
  MODES: upTo(2),
  CONFIG: upTo(3),
  AUTH: upTo(6),
  CLIENTCAP: upTo(7),
  PLAN: [2, 3, 4],
  EXT: upTo(2),
  META: [1],
  ERROR: upTo(8),
  SHUTDOWN: [1],
  STDERR: [1],
  "INFO-PARSE": [1],
  "INFO-INVALIDREQ": [1],
}).flatMap(([family, numbers]) => numbers.map((number) => `${family}-00${number}`));

const IN_PART = [
  ["V33", "That directories are ignored where they are not advertised: no message shows whether they were"],
  ["V40", "Which of its three legal answers the prompt gets. Any one reply passes"],
  ["V43", "That a refused change changes nothing: v2 has no stable request that reads the options"],
  ["V47", "That the echo comes before the `idle`: it may come as late as the receipt, which has no fixed place"],
  ["S14", "v1, where nothing shows which children a parent waits for"],
];

const clientsFor = (isFor) =>
  Object.values(PROFILES)
    .flatMap((client) => (isFor(client) ? client.title : []))
    .join(", ");

test("docs/profiles.md is current", async () => {
  const listed = (lead, items) => (items.length > 0 ? [lead, items.map((item) => `- ${prose(item)}`).join("\n")] : []);
  const sections = Object.values(PROFILES).flatMap(({ title, standsFor, capabilities, drops, departures, unknown }) => [
    `## ${title}`,
    `It stands for ${standsFor}, and offers ${code(JSON.stringify(capabilities))}.`,
    Object.keys(drops).length > 0 &&
      table(
        ["Subject of `client/drops`", "When", title],
        Object.entries(drops).map(([flaw, outcome]) => [code(flaw), prose(FLAWS[flaw].did), prose(outcome)]),
      ),
    ...listed("Where acp-check departs from the real client:", Object.values(departures)),
    ...listed("Not known, and so not played:", unknown),
  ]);
  const lead = "[Other clients](clients.md) says how these are played, and how they are known.";
  await expect(page("# Profiles", lead, ...sections)).toMatchFileSnapshot("../../docs/profiles.md");
});

test("docs/rules.md is current", async () => {
  const families = [...groupBy([...ALL_RULES], ({ id }) => id.split("/")[0])].flatMap(([family, rules]) => [
    `## ${family}`,
    table(
      ["Rule", "Severity", "Checks that", "Fault"],
      rules.map(({ id, source, severity, summary, needsModel, protocolVersion, isFor }) => [
        `${source ? `[${code(id)}](${source})` : code(id)}${needsModel ? " †" : ""}${protocolVersion ? ` (v${protocolVersion})` : ""}`,
        severity,
        prose(summary) + (isFor && !id.startsWith("desktop/") ? ` (${clientsFor(isFor)})` : ""),
        [...FAULTS, ...REGISTRY_FAULTS]
          .filter(([, { trips }]) => trips.includes(id))
          .map(([name]) => code(name))
          .join(", "),
      ]),
    ),
  ]);
  const severities = table(
    ["Severity", "Given when"],
    [
      [
        "error",
        "A MUST of the spec is broken, or a feature would not work for Desktop's user, as with a crash, a hang or a rejected tool that runs anyway",
      ],
      [
        "warning",
        "A SHOULD is broken, or public reports show harm to users. Undeclared fields and methods are warnings too: they break a MUST, but do no harm",
      ],
      ["note", "It is no fault, but is worth knowing"],
    ],
  );
  const key = [
    "A rule is one check. Every rule reads the [trace](glossary.md#trace) of every [scenario](scenarios.md).",
    "`acp-check explain <rule>` says how to fix what it finds.",
    "",
    "- A rule's name links to its source, if it has one.",
    "- † marks a rule that needs the [scripted model](scripted-model.md).",
    "- (v1) or (v2) marks a rule that applies only in that version of the protocol.",
    "- A rule that names [clients](clients.md) applies only to those, and the family `desktop` only to Desktop.",
    '- "Fault" names bugs that can be planted in the sample agent. `acp-check demo --fault <name>` shows the finding for one.',
    "- The severity is the rule's usual one. A rule may give a finding another, and you can set one in the",
    "  [config](cli.md#the-config-file).",
  ].join("\n");
  await expect(page("# Rules", key, severities, ...families)).toMatchFileSnapshot("../../docs/rules.md");
});

test("docs/scenarios.md is current", async () => {
  const rows = SCENARIOS.toSorted((a, b) => a.id.localeCompare(b.id, "en")).map(
    ({
      id,
      summary,
      needsModel,
      needsTools = [],
      features = [],
      optIn,
      needsOwnHome,
      protocolVersion,
      inSnapshot,
      isFor,
    }) => [
      code(id),
      prose(summary),
      [
        protocolVersion && `v${protocolVersion}`,
        isFor && `a client: ${clientsFor(isFor)}`,
        optIn && "`--include`",
        isForSnapshot(inSnapshot) && "a snapshot or `--include`",
        needsOwnHome && "a new HOME or `--include`",
        needsModel && "the scripted model",
        ...needsTools.map((kinds) => `a tool: ${[kinds].flat().join(" or ")}`),
        ...features.map(code),
      ]
        .filter(Boolean)
        .join(", "),
    ],
  );
  const lead = [
    "A scenario is one conversation with the agent. It brings a situation about, and the [rules](rules.md) judge what happened.",
    "Select scenarios with `--only` and `--skip`, by id or by family, as in `--only cancel`.",
    "",
    '"Needs" says what a scenario takes to run: a [protocol version](protocol-v2.md), an option, the scripted model, a new HOME, or a',
    "capability of the agent. If the agent lacks the capability, the scenario does not apply and starts no process. In v2, read",
    "`session/load` as a `session/resume` with a replay.",
  ].join("\n");
  await expect(page("# Scenarios", lead, table(["Scenario", "What happens", "Needs"], rows))).toMatchFileSnapshot(
    "../../docs/scenarios.md",
  );
});

test("docs/requirements.md is current, and every requirement has a rule", async () => {
  expect(REQUIREMENTS).toHaveLength(85);
  expect(new Set(ALL_RULES.flatMap(({ covers = [] }) => covers))).toEqual(new Set(REQUIREMENTS));
  const rows = REQUIREMENTS.map((id) => [
    `ACP-${id}`,
    ALL_RULES.filter(({ covers }) => covers?.includes(id))
      .map((rule) => code(rule.id))
      .join(", "),
  ]);
  expect(ROWS.map(({ id }) => id)).toEqual([...upTo(83).map((n) => `V${n}`), ...upTo(19).map((n) => `S${n}`)]);
  expect(ALL_RULES.map(({ id }) => id)).toEqual(expect.arrayContaining(ROWS.flatMap(({ rules }) => rules)));
  expect(SCENARIOS.map(({ id }) => id)).toEqual(expect.arrayContaining(ROWS.flatMap(({ scenarios }) => scenarios)));
  const rowsOf = (letter) =>
    table(
      ["Row", "About", "Rules", "Scenarios"],
      ROWS.filter(({ id }) => id.startsWith(letter)).map(({ id, about, rules, scenarios }) => [
        id,
        about,
        ...[rules, scenarios].map((ids) => ids.map(code).join(", ")),
      ]),
    );
  await expect(
    page(
      "# Requirements",
      "The protocol's official test kit, `agentclientprotocol/acp-tck`, lists what an agent must do. This page shows which\n[rules](rules.md) cover each of its stable requirements.",
      "## Protocol v1",
      table(["Requirement", "Rules"], rows),
      "## Protocol v2",
      "Each row stands for one or more of the kit's requirements, and names the [scenarios](scenarios.md) that exercise them.\nFeatures that only the unstable schema has are left out.",
      rowsOf("V"),
      "## Subagents",
      rowsOf("S"),
      "## Judged in part",
      "Some of what these rows require is not checked.",
      table(["Row", "What is left out, and why"], IN_PART),
    ),
  ).toMatchFileSnapshot("../../docs/requirements.md");
});

test.each([
  ["options", optionsPage],
  ["scenario-keys", scenarioKeysPage],
  ["types", typesPage],
])("docs/%s.md is current", async (name, write) => {
  await expect(await write()).toMatchFileSnapshot(`../../docs/${name}.md`);
});
