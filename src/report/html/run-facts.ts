// What was run, so that a page which is passed on speaks for itself.
import { basename } from "node:path";
import type { Report } from "../../judge/results.js";
import { stringsIn } from "../../support/json.js";
import { clip, counted, lineFor, listed } from "../../support/text.js";
import { nextSteps, type RenderOptions } from "../next-steps.js";
import type { EventLog } from "./spool.js";
import type { Overview } from "./viewer/data.js";

type Logs = (EventLog | undefined)[];

const MOST_NAMED = 8;

const distinct = (texts: string[]): string[] => [...new Set(texts)];
const showDate = (time: number): string => `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;

/** `shorten` is given each word. */
const commandsOf = (logs: Logs, shorten = (word: string): string => word): string[] =>
  distinct(
    logs.flatMap((log) => {
      const words = log?.redactor.words(stringsIn(log.header?.command)) ?? [];
      return words.length > 0 ? lineFor(log?.header?.system, words.map(shorten)) : [];
    }),
  );

/** An agent that gives no name goes by its command, or by its traces. */
export function agentOf({ agent, scenarios }: Report, { kind }: RenderOptions, logs: Logs): string {
  const name = agent && `${agent.name} ${agent.version}`.trim();
  const commands = commandsOf(logs, (word) => (word.startsWith("-") ? word : basename(word)));
  const traces = kind === "lint" ? scenarios.map(({ id }) => id.replace(/^.*[\\/](?=.*\.\w+$)/, "")) : [];
  return name || clip(listed(commands.length > 0 ? commands : traces, 2), 80) || "acp-check";
}

const rulesSetTo = ({ narrowing }: RenderOptions, isOff: boolean): [string, string][] =>
  Object.entries(narrowing?.rules ?? {}).filter(([, weight]) => (weight === "off") === isOff);

function isPartOfSuite({ kind, narrowing }: RenderOptions, logs: Logs): boolean {
  if (narrowing?.only?.length || narrowing?.skip?.length) return true;
  const headers = logs.flatMap((log) => log?.header ?? []);
  if (kind === "suite" || headers.some(({ existing }) => existing)) return false;
  // A trace with no date is too old to say.
  return headers.some(({ scenario, date }) => scenario !== undefined && date !== undefined);
}

/** Why even a pass would not be a full one. */
export function limitsOf(options: RenderOptions, logs: Logs): string[] {
  const { length: off } = rulesSetTo(options, true);
  return [
    isPartOfSuite(options, logs) && "not all of the suite was played",
    off > 0 && `${counted(off, "rule")} ${off === 1 ? "is" : "are"} turned off`,
  ].filter((limit) => limit !== false);
}

export function factsOf({ scenarios, bailed }: Report, options: RenderOptions, logs: Logs): Overview["facts"] {
  const { kind, narrowing: { only = [], skip = [] } = {} } = options;
  const times = logs.map((log) => Date.parse(log?.header?.date ?? "")).filter(Number.isFinite);
  const dates = distinct(times.sort((a, b) => a - b).map(showDate));
  const played = [
    counted(scenarios.length, kind === "lint" ? "saved trace" : "scenario"),
    only.length > 0 && `only ${listed(only, MOST_NAMED)}`,
    skip.length > 0 && `without ${listed(skip, MOST_NAMED)}`,
    bailed && `--bail left out ${bailed}`,
  ];
  const facts = {
    [dates.length > 0 || kind !== "lint" ? "Date" : "Linted"]:
      dates.length > 1 ? `${dates[0]} to ${dates.at(-1)}` : (dates[0] ?? showDate(Date.now())),
    [kind === "lint" ? "Read" : "Played"]: scenarios.length > 0 ? played.filter(Boolean).join("; ") : "",
    "Turned off": listed(
      rulesSetTo(options, true).map(([rule]) => rule),
      MOST_NAMED,
    ),
    Reweighed: listed(
      rulesSetTo(options, false).map(([rule, weight]) => `${rule} as ${weight}`),
      MOST_NAMED,
    ),
    Command: clip(listed(commandsOf(logs), 3), 400),
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? { name, value } : []));
}

/** The terminal's steps. It has none after an interrupt, whose reader has just pressed the key. */
export function stepsOf(report: Report, options: RenderOptions, logs: Logs): Overview["steps"] {
  if (!report.interrupted) return nextSteps(report, { ...options, verbose: true }).map((text) => ({ text }));
  const cut = report.scenarios.findIndex(({ status }, index) => status === "interrupted" && logs[index]?.weight);
  const { rerun, system } = logs[cut]?.header ?? {};
  const holds = report.causes.some(({ known, severity }) => !known && severity !== "note");
  return [
    {
      text: `Run the check again, and let it finish.${holds ? " What it found until then can be mended already." : ""}`,
    },
    ...(cut < 0
      ? []
      : [
          {
            text: "If it seemed to hang, see what it waited for at the end of the conversation that was cut off:",
            place: { conversation: cut },
            command: rerun && lineFor(system, rerun),
          },
        ]),
  ];
}
