// Gathers changes into a few blocks that a person can read, each with its diff.
import { groupBy } from "../../support/lists.js";
import { clip, counted, listed } from "../../support/text.js";
import type { Change } from "./compare.js";
import { CONVERSATIONS, type Facts, PARTS } from "./facts.js";
import { yamlLines } from "./text.js";
import { identityOf, type Path, rootOf } from "./tree.js";

export interface ChangeBlock {
  subject: string;
  message: string;
  /** The first is the one to show. */
  changes: [Change, ...Change[]];
  diff: string[];
}

/** For one client in one version. The last stands for all the rest. */
const MOST_BLOCKS = 4;
const MOST_NAMED = 12;
const LONGEST_LINE = 500;

const ON_NEAREST = "A line with no sign is the nearest accepted one, which only a whole run can show to be gone.";

const insideOf = (change: Change): Path => change.path.slice(rootOf(change).length);

function conversationOf(change: Change): string | undefined {
  const [part, id] = insideOf(change);
  return part === CONVERSATIONS && id !== undefined ? String(id) : undefined;
}

/** Only with its version does a whole part go, and no trace show it. */
const isLostVersion = (change: Change): boolean => insideOf(change).length === 1 && !change.trace;

/** Equal for one change wherever it shows, be that another conversation or another turn. */
function kindOf(change: Change): string {
  const { was, now } = change;
  const isInConversation = conversationOf(change) !== undefined;
  const steps = insideOf(change).slice(isInConversation ? 2 : 0);
  if (steps.length === 0 && (was === undefined || now === undefined)) return JSON.stringify(change.path);
  // A word stands for a conversation with no lines, so its first line is an item that is added, like any other.
  const [list, word] = Array.isArray(now) ? [now, was] : [was, now];
  const isOnlyItem = steps.length === 0 && Array.isArray(list) && list.length === 1 && typeof word === "string";
  const sides = [was, now].map((side) => (isOnlyItem ? (side === list ? list[0] : undefined) : side));
  return JSON.stringify([isInConversation, steps.filter((step) => typeof step === "string"), sides.map(identityOf)]);
}

const conversationsOf = (changes: Change[]): string[] => [
  ...new Set(changes.flatMap((change) => conversationOf(change) ?? [])),
];

/** Where a change was seen: a part of the file, or the conversations that have it in common. */
interface Group {
  subject: string;
  message: string;
  rank: number;
  /** Each change with its likes. */
  kinds: Change[][];
}

function groupOf(kinds: Change[][]): Group {
  const changes = kinds.flat();
  const [first] = changes as [Change];
  const ids = conversationsOf(changes);
  const names = `${ids.length > 1 ? `${counted(ids.length, "conversation")}: ` : "the conversation "}${listed(ids, MOST_NAMED)}`;
  const [part = "", , inside] = insideOf(first).map(String);
  if (isLostVersion(first))
    return {
      subject: "lost version",
      message: `The agent no longer speaks protocol v${first.version}.`,
      rank: 0,
      kinds,
    };
  if (ids.length === 0) {
    const seenIn = [...new Set(changes.flatMap(({ trace }) => trace?.scenario.id ?? []))];
    const where = seenIn.length > 0 ? `, as seen in ${listed(seenIn)}.` : ": no conversation shows this any more.";
    const aside = changes.some(({ nearest }) => nearest !== undefined) ? ` ${ON_NEAREST}` : "";
    const message = `The agent differs from the snapshot under "${part}"${where}${aside}`;
    return { subject: part, message, rank: PARTS.indexOf(part), kinds };
  }
  if (inside === undefined && first.was === undefined)
    return { subject: "new conversations", message: `The snapshot lacks ${names}.`, rank: PARTS.length + 2, kinds };
  if (inside === undefined && first.now === undefined) {
    const why = first.trace ? "The agent no longer plays" : "The run has no scenario for";
    return {
      subject: `${first.trace ? "lost" : "deleted"} conversations`,
      message: `${why} ${names}.`,
      rank: PARTS.length,
      kinds,
    };
  }
  const subject = `${ids[0]}${ids.length > 1 ? ` and ${ids.length - 1} more` : ""}`;
  const message = `The agent differs from the snapshot${ids.length > 1 ? " in the same way" : ""} in ${names}.`;
  return { subject, message, rank: PARTS.length + 1 / (ids.length + 1), kinds };
}

function groupKeyOf(likes: Change[]): string {
  const [first] = likes as [Change];
  const [part, id, inside] = insideOf(first);
  if (isLostVersion(first)) return "";
  if (part !== CONVERSATIONS || id === undefined) return String(part);
  if (inside === undefined && (first.was === undefined || first.now === undefined))
    return `${first.was === undefined} ${first.trace === undefined}`;
  return JSON.stringify(conversationsOf(likes));
}

function restOf(groups: Group[]): Group {
  const places = [
    ...new Set(
      groups.flatMap(({ subject, kinds }) => {
        const ids = conversationsOf(kinds.flat());
        return ids.length > 0 ? ids : `"${subject}"`;
      }),
    ),
  ];
  const message = `The agent also differs from the snapshot in ${listed(places, MOST_NAMED)}.`;
  return { subject: "the rest", message, rank: Infinity, kinds: groups.flatMap(({ kinds }) => kinds) };
}

export function blocksOfChanges(all: Change[]): ChangeBlock[] {
  return [...groupBy(all, (change) => rootOf(change).join()).values()].flatMap((changes) => {
    const groups = [...groupBy(groupBy(changes, kindOf).values(), groupKeyOf).values()]
      .map(groupOf)
      .sort((a, b) => a.rank - b.rank);
    if (groups.length > MOST_BLOCKS) groups.push(restOf(groups.splice(MOST_BLOCKS - 1)));
    return groups.map(({ subject, message, kinds }, index) => ({
      // Findings with one subject would be merged.
      subject: groups.findIndex((other) => other.subject === subject) < index ? `${subject} (${index + 1})` : subject,
      message,
      changes: kinds.flat() as ChangeBlock["changes"],
      diff: diffLines(kinds.flatMap(shownOf)),
    }));
  });
}

/** Of one change, the places in the first conversation that has it. */
function shownOf(likes: Change[]): Change[] {
  const [first] = likes as [Change];
  const id = conversationOf(first);
  return id === undefined ? [first] : likes.filter((change) => conversationOf(change) === id);
}

function placeName(path: Path): string {
  const stepName = (step: string | number): string =>
    typeof step === "number" ? `[${step}]` : `.${/^[\w/$-]+$/.test(step) ? step : JSON.stringify(step)}`;
  return path.map(stepName).join("").slice(1);
}

function linesOf(sign: string, key: string | number | undefined, facts: Facts | undefined): string[] {
  if (facts === undefined) return [];
  return yamlLines(typeof key === "string" ? { [key]: facts } : [facts], false).map((line) => `${sign}   ${line}`);
}

/** Each place on a line of its own, and under it what was there and what is. */
function diffLines(changes: Change[]): string[] {
  return [...groupBy(changes, ({ path }) => placeName(path.slice(0, -1)))]
    .flatMap(([place, own]) => [
      ...(place === "" ? [] : [`  ${place}:`]),
      ...own.flatMap(({ path, nearest, was, now }) =>
        [nearest, was, now].flatMap((facts, side) => linesOf(" -+".charAt(side), path.at(-1), facts)),
      ),
    ])
    .map((line) => clip(line, LONGEST_LINE));
}
