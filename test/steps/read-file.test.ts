import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Scalar } from "yaml";
import { MOMENTS } from "../../src/drive/moments.js";
import { readScenarioFile } from "../../src/drive/steps/read-file.js";
import { scenarioText } from "../../src/drive/steps/write-file.js";
import { inert } from "../../src/support/text.js";
import { folderWith, ROOT } from "../support/cli.js";

const read = (text, name = "My Tést.yaml") => readScenarioFile(join(folderWith({ [name]: text }), name));

const CLEAN = "steps:\n  - prompt: |\n      Ship it\n      now\n    expect: { text: out }\n";
const DATA = { id: "ours/my-test", steps: [{ prompt: "Ship it\nnow\n", expect: { text: "out" } }] };

test.each([
  ["as it is", CLEAN],
  ["with a BOM", `\ufeff${CLEAN}`],
  ["with CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["with comments and blank lines", `# Ours\n\n---\n${CLEAN.replace("out }", "out } # why")}\n\n`],
  ["with tabs where YAML allows them", CLEAN.replace("expect: {", "expect:\t{\t").replace("steps:", "steps:\t")],
  ["with a merge key", CLEAN.replace("{ text: out }", "{ <<: { text: out } }")],
  ["as JSON", JSON.stringify({ steps: DATA.steps }, null, "\t")],
])("a file is read %s", (_, text) => expect(read(text)).toEqual(DATA));

test("a .json file may have comments and trailing commas, and its mistakes have lines too", () => {
  const text = (key) => `\ufeff// Ours\r\n{ "steps": [\r\n{ "prompt": "Hi",\r\n"${key}": "allow", },\r\n] }`;
  expect(read(text("permission"), "a.json").steps).toEqual([{ prompt: "Hi", permission: "allow" }]);
  expect(() => read(text("permision"), "a.json")).toThrow(/a\.json:4: .*The nearest is "permission"/);
});

const step = (...lines) => `steps:\n  - ${lines.join("\n    ")}\n`;
const HOLD = "model: { hold: after-first-token }";

test.each([
  ["", /is empty/],
  ["# nothing\n", /is empty/],
  ["step:\n  - prompt: Hi\n", /:1: the scenario has no key "step". The nearest is "steps"/],
  ["- prompt: Hi\n", /:1: the scenario must be object/],
  ["steps: []\n", /:1: "steps" must NOT have fewer/],
  [`id: deploy\n${step("prompt: Hi")}`, /:1: .*family\/slug, such as ours\/deploy/],
  [step("promt: Hi"), /:2: this step has no key "promt". The nearest is "prompt"/],
  [step("prompt: Hi", "expect:", "  stop_reason: end_turn"), /:4: .*The nearest is "stopReason"/],
  [step("prompt: Hi", "model:", "  - job: quick", "  - sya: Done"), /:5: .*The nearest is "say"/],
  [step("prompt: Hi", "expect: { stopReason: canceled }"), /:3: "stopReason" must be one of .*cancelled/],
  [step("prompt: Hi", "cancel: { at: permision }"), /:3: "at" must be one of .*permission/],
  [step("prompt: Hi", "permission: [allow, deny]"), /:3: .*must be one of allow, reject/],
  [`${step("prompt: Hi")}expect: { text: a }\n`, /:3: "expect" belongs to a step/],
  [
    step("prompt: Hi", "model: { call: { name: a, args: {} } }"),
    /:3: .*It takes name, arguments, rawArguments, ifOffered/,
  ],
  [step("prompt: Hi", "model: { call: deploy }"), /:3: .*such as {"name":"deploy"}/],
  [step("prompt: Hi", "model: { say: a", "permission: allow"), /:4:\d+: .*an open { or \[ on the lines above/],
  [CLEAN.replaceAll("\n", "\r"), /:1: its lines end in CR alone/],
  ["steps:\n\u00a0\u00a0- prompt: Hi\n", /:2: there is a no-break space/],
  [step("prompt:\u00a0Hi"), /:2: there is a no-break space/],
  [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, /:1: a Markdown fence/],
  [step("prompt: 42"), /:2: .*put it in quotes/],
  [step("prompt: {mark}"), /:2: .*put it in quotes/],
  [step("prompt: Note: this"), /:2:\d+: .*in quotes/],
  ["steps:\n\t- prompt: Hi\n", /:2:1: .*tab as indentation/],
  [step("prompt: Hi", "prompt: Ho"), /:3:\d+: the key "prompt" is given twice/],
  [`steps:\n  - &one { prompt: Hi }\n${"  - *one\n".repeat(1001)}`, /:1003:\d+: .*limit of 1000 aliases/],
  [`${step("prompt: Hi")}---\n${step("prompt: Ho")}`, /:3:1: a second document/],
  [`${step("prompt: Hi")}  - expect: { text: a }\n`, /:3: a step needs one of .*remove the "-"/],
  [step("prompt: Hi", "wait: 1s"), /:3: a step cannot have both prompt and wait/],
  [step("wait: 1s", "cancel: held"), /:3: "cancel" does not go with wait/],
  [step("wait: 50"), /:2: "wait" must be string, such as "50ms"/],
  [step("prompt: Hi", "cancel: { at: chunk, after: soon }"), /:3: after must be a time/],
  [step("prompt: Hi", HOLD), /:3: a reply with hold never ends/],
  [step("prompt: Hi", "cancel: held"), /:3: no reply of the model is held/],
  [step("prompt: Hi", "model: { call: { name: deploy } }"), /:3: .*its calls never end/],
  [step("prompt: Hi", "model:", "  - say: One", "  - say: Two"), /:5: this reply is never given/],
  [step("prompt: Hi", HOLD, "during:", "  steps:", "    - restart: load"), /:6: this cannot be done during a turn/],
  [step("prompt: Hi", "expect: { cancelWithin: 1s }"), /:3: the step has no cancel/],
  [step("request: session/list", "expect: { text: a }"), /:3: text is expected of a prompt/],
  [step("request: session/prompt"), /:2: .*a step of its own/],
  [step("file: ../outside.txt"), /:2: .*inside the workspace/],
  [step("file: /etc/outside.txt"), /:2: .*inside the workspace/],
  [step("run: python seed.py"), /:2: "run" must be array, such as \["python"/],
  [step("run: [python, {here}/seed.py]"), /:2:\d+: .*starts with { or \[ needs quotes/],
  [step("prompt: Hi", 'expect: { text: { matches: "\\d" } }'), /:3:\d+: .*in single quotes/],
  [step('run: [""]'), /:2: a command needs the name of a program/],
  [step("file: a", "from: none.png"), /:3: cannot copy .*none.png": no such file/],
  [step("file: a", "from: ."), /:3: .*it is a folder/],
  [step("file: a", "from: /dev/zero"), /:3: .*no plain file/],
  [step("file: a", "text: a", "base64: YQ=="), /:4: a file cannot have both text and base64/],
  [step("file: a", "base64: data:image/png;base64,YQ=="), /:3: this is not base64/],
  [step("prompt: Hi", "expect:", "  text:", "    - a", "    - matches: (a"), /:6: "\(a" is no regular.*Unterminated/],
  [step("prompt: Hi", "expect: { modelSees: { not: { matches: 'a\\Z' } } }"), /:3: .*is no regular expression/],
  [step("prompt: Hi", "expect: { updates: [{ title: { matches: '*' } }] }"), /:3: .*is no regular expression/],
  [step("prompt: Hi", "expect: { text: { match: a } }"), /:3: .*The nearest is "matches"/],
  [step("prompt: Hi", "expect: { text: {} }"), /:3: this expects nothing/],
  [step("prompt: Hi", "expect: { permissions: [] }"), /:3: "permissions" must NOT have fewer/],
  [step("prompt: Hi", "expect: { within: soon }"), /:3: within must be a time/],
  ["steps: &all\n  - prompt: Hi\n    during: { steps: *all }\n", /an alias cannot be resolved/],
  ["steps:\n  - *nothing\n", /an alias cannot be resolved/],
  [`steps:\n${"  - wait: 1ms\n".repeat(501)}`, /501 steps, which is more than the limit of 500/],
  [`# ${"x".repeat(1024 * 1024)}`, /larger than the limit of 1 MiB/],
  [Buffer.from(`\ufeff${CLEAN}`, "utf16le"), /not UTF-8/],
])("mistake %# is named", (text, message) => expect(() => read(text)).toThrow(message));

test("a file to copy is refused past the limit, without being read", () => {
  const folder = folderWith({ "a.yaml": step("file: a", "from: big"), big: "" });
  truncateSync(join(folder, "big"), 2 ** 30);
  expect(() => readScenarioFile(join(folder, "a.yaml"))).toThrow(/:3: .*larger than the limit of 64 MiB/);
});

test.each(readdirSync(join(ROOT, "suites/steps")))("the built-in %s is a file that a user could have written", (name) =>
  expect(`${readScenarioFile(join(ROOT, "suites/steps", name)).id.replace("/", ".")}.yaml`).toBe(name),
);

test("the schema knows every moment", () => {
  const { moment } = JSON.parse(readFileSync(join(ROOT, "acp-check.scenario.schema.json"), "utf8")).$defs;
  expect(moment.else.enum).toEqual(MOMENTS);
  expect(moment.if.pattern).toContain(`(${MOMENTS.join("|")})`);
});

test("any text in a written file is read back as it was, and cannot act on a terminal", () => {
  const pieces = fc.constantFrom(
    "\n",
    "\r",
    "\t",
    "\u001b[2J",
    "\u0085",
    "\u2028",
    "\u202e",
    "\ufeff",
    "##[x]",
    "::x",
    ": ",
    "# ",
    "- ",
    "'",
    '"',
    "\\",
    "{",
    " ",
    "ü",
    "a",
  );
  const folder = folderWith();
  fc.assert(
    fc.property(fc.string({ unit: pieces, minLength: 1 }), (prompt) => {
      const data = { id: "found/it", steps: [{ prompt }, { notify: "_x", params: { prompt } }] };
      const text = scenarioText(data, [prompt]);
      writeFileSync(join(folder, "it.yaml"), text);
      expect(readScenarioFile(join(folder, "it.yaml"))).toEqual(data);
      expect(text.split("\n").map(inert).join("\n")).toBe(text);
    }),
    { numRuns: 500 },
  );
});

test("each key of a long file is looked at a few times, and not once for every other key", () => {
  const KEYS = 5000;
  let looks = 0;
  Object.defineProperty(Scalar.prototype, "value", {
    configurable: true,
    get() {
      looks++;
      return this.stored;
    },
    set(value) {
      this.stored = value;
    },
  });
  onTestFinished(() => void Reflect.deleteProperty(Scalar.prototype, "value"));
  const keys = Array.from({ length: KEYS }, (_, index) => `k${index}: 1\n`).join("");
  expect(() => read(CLEAN + keys)).toThrow(/:6: .*"k0"/);
  expect(looks / KEYS).toBeGreaterThan(1);
  expect(looks / KEYS).toBeLessThan(20);
});
