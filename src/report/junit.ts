import { create } from "xmlbuilder2";
import { failsRun } from "../judge/engine/policy.js";
import type { Finding, Report } from "../judge/results.js";
import { labelOf } from "../protocol/versions.js";
import { inert, listed } from "../support/text.js";
import { type Block, blocksOf } from "./blocks.js";
import { onlyIn } from "./clients.js";
import { advice, blockLines, rulesInPlay, whereSeen } from "./summary.js";

/** The builder leaves what looks like an entity alone, so ampersands are escaped first. */
const text = (foreign: string): string => inert(foreign).replaceAll("&", "&amp;");

function details(blocks: Block[]): string {
  const linesOf = (block: Block): string[] => {
    const [first] = block.findings;
    const head = `${block.known ? "known " : ""}${block.severity} ${first.rule} [${first.subject}] in ${whereSeen(first)}`;
    return [head, ...blockLines(block), ""];
  };
  return blocks.flatMap(linesOf).map(text).join("\n");
}

/** A rule, a scenario file or a client. */
interface Test {
  classname: string;
  name: string;
  time: number;
  /** Why it shows nothing, if it does not. */
  gap: string | undefined;
  /** Those in which it has a finding. */
  blocks: Block[];
}

/** Also gives each block the one test under which it fails: the scenario file that shows it, or else its first rule. */
function testsOf(report: Report): { tests: Test[]; homeOf(block: Block): Test | undefined } {
  const gapOf = (outcome: string, reason = ""): string => `${outcome.replace("-", " ")}: ${reason}`;
  const rules = new Map<string, Test>();
  for (const { id, outcome, reason } of rulesInPlay(report)) {
    const gap = outcome.startsWith("not-") ? gapOf(outcome, reason) : undefined;
    rules.set(id, { classname: id.split("/")[0] ?? id, name: id, time: 0, gap, blocks: [] });
  }
  const files = new Map<string, Test>();
  for (const { id, file, status, reason, durationMs, protocolVersion } of report.scenarios) {
    const [name, gap] = [labelOf(id, protocolVersion), status === "ran" ? undefined : gapOf(status, reason)];
    if (file !== undefined) files.set(name, { classname: "scenario", name, time: durationMs / 1000, gap, blocks: [] });
  }
  const filesOf = ({ scenarios, protocolVersion }: Finding): (Test | undefined)[] =>
    scenarios.map((id) => files.get(labelOf(id, protocolVersion)));
  for (const block of blocksOf(report))
    for (const test of new Set(block.findings.flatMap((finding) => [rules.get(finding.rule), ...filesOf(finding)])))
      test?.blocks.push(block);
  const clients = (report.clients ?? []).map(({ client, title, verdict }): Test => {
    const blocks = blocksOf(report).filter(({ findings }) =>
      findings.some((one) => one.clients?.includes(client) ?? true),
    );
    const gap = verdict === "inconclusive" ? "not enough was seen with this client" : undefined;
    return { classname: "client", name: title, time: 0, gap, blocks: verdict === "fail" ? blocks : [] };
  });
  return {
    tests: [...rules.values(), ...files.values(), ...clients],
    homeOf: ({ findings: [first] }) => filesOf(first)[0] ?? rules.get(first.rule),
  };
}

/**
 * A test case for each rule, scenario file and client, and one for the run itself, which is an error if the run could not conclude.
 * Each cause that fails the run is one failure. Each reason is also its element's text, since GitLab shows no attribute.
 */
export function renderJunit(report: Report, strict: boolean): string {
  const root = create({ version: "1.0", encoding: "UTF-8" }).ele("testsuites", { name: "acp-check" });
  const suite = root.ele("testsuite", { name: text(`acp-check ${report.agent?.name ?? ""}`.trim()) });
  const counts = { tests: 1, failures: 0, errors: 0, skipped: 0 };
  const { tests, homeOf } = testsOf(report);
  for (const test of tests) {
    const addCase = (name: string, time: number) => {
      counts.tests++;
      return suite.ele("testcase", { classname: `acp-check.${test.classname}`, name: text(name), time });
    };
    const failing = test.blocks.filter((block) => failsRun(block, strict));
    const lesser = test.blocks.filter((block) => !failsRun(block, strict));
    const own = failing.filter((block) => homeOf(block) === test);
    for (const [index, block] of own.entries()) {
      counts.failures++;
      const [{ rule, subject, message, protocolVersion, clients }] = block.findings;
      const whose = clients ? ` (${onlyIn({ clients })})` : "";
      const further =
        labelOf(`${test.name}${test.name === rule ? "" : ` ${rule}`} [${subject}]`, protocolVersion) + whose;
      (index === 0 ? addCase(test.name, test.time) : addCase(further, 0))
        .ele("failure", { type: block.severity, message: text(message + whose) })
        .txt(details(index === 0 ? [block, ...lesser] : [block]));
    }
    if (own.length > 0) continue;
    const testCase = addCase(test.name, test.time);
    const homes = [...new Set(failing.flatMap((block) => homeOf(block)?.name ?? []))];
    const skipped = homes.length > 0 ? `its failure is reported under ${listed(homes)}` : test.gap;
    if (skipped) {
      counts.skipped++;
      testCase.ele("skipped", { message: text(skipped) }).txt(text(skipped));
    }
    if (lesser.length > 0) testCase.ele("system-out").txt(details(lesser));
  }

  const seconds = report.scenarios.reduce((sum, { durationMs }) => sum + durationMs, 0) / 1000;
  const run = suite.ele("testcase", { classname: "acp-check.run", name: "the run is conclusive", time: seconds });
  if (report.verdict === "inconclusive" || report.interrupted) {
    counts.errors++;
    const lines = advice(report).map(text);
    run.ele("error", { type: "inconclusive", message: lines.join(" ") }).txt(lines.join("\n"));
  }
  // Jenkins' schema has no `skipped` on the root.
  const { skipped, ...totals } = { ...counts, time: seconds };
  root.att(totals);
  suite.att({ ...totals, skipped });
  return `${root.end({ prettyPrint: true })}\n`;
}
