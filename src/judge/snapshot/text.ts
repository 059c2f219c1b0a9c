// Facts as YAML: the whole file, and the lines of a diff.
import { Document, isScalar, visit } from "yaml";
import { inert } from "../../support/text.js";
import { CONVERSATIONS, type Facts, PARTS } from "./facts.js";
import { CLIENTS, isTree, sortedKeys, type Tree, V2 } from "./tree.js";

export const FORMAT_KEY = "acpCheckSnapshot";
export const FORMAT = 1;

const HEAD = [
  "# What this agent offers, shows and sends, as acp-check saw it. Commit this file: a run that differs from it fails.",
  "# To accept a change, run acp-check with --update-snapshot, which writes the file anew.",
  `${FORMAT_KEY}: ${FORMAT}`,
];

const ABOUT: Record<string, string> = {
  offers: "What it offers a client. A * marks a command that has a description.",
  model: "What it sends its model. A * marks what has a description.",
  tools: "What came of each tool call of the built-in scenarios.",
  machine: "What it does on the machine.",
  findings: "Its warnings and notes, apart from those that timing decides.",
  messages: "The fields of its messages.",
  [CONVERSATIONS]:
    "What is special in each scenario. A turn that shows the answer, keeps the history and ends well is usual.",
  [V2]: "The same in version 2 of the protocol.",
  [CLIENTS]: "The same with other clients than Desktop.",
};

/** A list of single words that is no longer than this stands on one line. */
const LONGEST_FLOW = 240;

/** An object would put keys that are numbers first. */
function sorted(facts: Facts): unknown {
  if (Array.isArray(facts)) return facts.map(sorted);
  return isTree(facts) ? new Map(sortedKeys(facts).map((key) => [key, sorted(facts[key] as Facts)])) : facts;
}

/** `mayFlow`: the outermost list, too, may stand on one line. */
export function yamlLines(facts: Facts, mayFlow = true): string[] {
  const document = new Document(sorted(facts), { aliasDuplicateObjects: false });
  visit(document, {
    Seq(key, list) {
      const texts = list.items.map((item) => (isScalar(item) ? String(item.value) : undefined));
      const isPlain = texts.every((text) => text !== undefined && !/[,[\]{} ]/.test(text));
      list.flow = (mayFlow || key !== null) && isPlain && texts.join(", ").length <= LONGEST_FLOW;
    },
    Scalar(_, scalar) {
      // Only in double quotes does an escape stand for its character. A plain << would merge maps.
      const { value } = scalar;
      if (typeof value === "string" && (inert(value) !== value || value === "<<")) scalar.type = "QUOTE_DOUBLE";
    },
  });
  const options = { lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true };
  return document.toString(options).slice(0, -1).split("\n").map(inert);
}

/** `holdsParts`: each of its keys leads to a tree like the file's own. */
function partLines(tree: Tree, holdsParts = false): string[] {
  const rank = (name: string): number => [...PARTS, V2, CLIENTS, name].indexOf(name);
  return sortedKeys(tree)
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((name) => {
      const facts = tree[name] as Facts;
      const isNested = holdsParts ? /^[a-z]+$/.test(name) : name === V2 || name === CLIENTS;
      const lines =
        isNested && isTree(facts) && sortedKeys(facts).length > 0
          ? [
              `${name}:`,
              ...partLines(facts, name === CLIENTS)
                .slice(1)
                .map((line) => line && `  ${line}`),
            ]
          : yamlLines({ [name]: facts });
      return ["", ...(Object.hasOwn(ABOUT, name) ? [`# ${ABOUT[name]}`] : []), ...lines];
    });
}

export const snapshotText = (tree: Tree): string => `${[...HEAD, ...partLines(tree)].join("\n")}\n`;
