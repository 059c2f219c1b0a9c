// Makes docs/types.md from the rolled-up declarations, whose layout is regular: a member begins on a line that is indented once.
import { DECLARATIONS } from "../support/declarations.js";
import { anchorOf, code, page, prose, table } from "./markdown.js";

const COMMENT = String.raw`/\*\*(?:(?!\*/)[^])*\*/`;
const DECLARATION = new RegExp(
  String.raw`^(?:(${COMMENT})\n)?(export )?declare (\w+) (\w+)([^]*?)(?=\n\n|(?![^]))`,
  "gm",
);
const MEMBER = new RegExp(
  String.raw`^(?: {4}(${COMMENT})\n)? {4}(?:readonly )?(\w+\??)(.*(?:\n {5}.*|\n {4}\}.*)*)`,
  "gm",
);

const wordsOf = (comment = "") =>
  prose(comment.replace(/^\/\*\*|\*\/$|^ *\* /gm, "").replace(/\s+/g, " "))
    .replace(/docs\/([\w-]+\.md)/g, "[$1]($1)")
    .trim();
const withoutComments = (text) => text.replace(new RegExp(COMMENT, "g"), "");
/** All that a rule sees is read-only, which the page says once. */
const oneLine = (text) =>
  withoutComments(text)
    .replace(/readonly |^: |;$/g, "")
    .replace(/Readonly<(\w+)>/g, "$1")
    .replace(/\s+/g, " ")
    .trim();

const DECLARED = new Map(
  [...DECLARATIONS.matchAll(DECLARATION)].map(([, comment, exported, kind, name, rest]) => [
    name,
    { comment, isExported: Boolean(exported), kind, name, rest },
  ]),
);
const isUnnamed = (name) => DECLARED.get(name)?.isExported === false;

/** Spells out the unions that users cannot name. */
const spelledOut = (text) =>
  text
    .replace(/\(typeof (\w+)\)\[number\]/g, (_, list) => DECLARED.get(list).rest.match(/".*?"/g).join(" | "))
    .replace(/\b[A-Z]\w+/g, (name) =>
      isUnnamed(name) && DECLARED.get(name).kind === "type" ? oneLine(DECLARED.get(name).rest.slice(3)) : name,
    );

const basesOf = ({ rest }) => /^\S* extends (.*) \{/.exec(rest)?.[1].split(/, (?![^<]*>)/) ?? [];
const rowsOf = (declaration) => [
  ...basesOf(declaration)
    .filter(isUnnamed)
    .flatMap((base) => rowsOf(DECLARED.get(base))),
  ...[...declaration.rest.matchAll(MEMBER)].map(([, comment, name, type]) => [
    code(name),
    code(spelledOut(oneLine(type))),
    wordsOf(comment),
  ]),
];

const linkTo = (name) => `[${code(name)}](#${anchorOf(name)})`;
const namesIn = (text) => [...new Set(text.match(/\b[A-Z]\w+/g))].filter((name) => DECLARED.has(name));

function sectionOf(declaration) {
  const { comment, isExported, kind, name, rest } = declaration;
  const bases = basesOf(declaration).flatMap((base) => (isUnnamed(base) ? [] : namesIn(base)));
  const rows = kind === "interface" ? rowsOf(declaration) : undefined;
  const source = `${kind} ${name}${spelledOut(rest).replaceAll("readonly ", "")}`;
  const uses = namesIn(rows?.map(([, type]) => type).join(" ") ?? withoutComments(source)).filter(
    (other) => other !== name,
  );
  const blocks = [
    `## ${name}`,
    wordsOf(comment),
    !isExported && "This type cannot be imported by name.",
    bases.length > 0 && `It also has the members of ${bases.map(linkTo).join(" and ")}.`,
    rows ? table(["Member", "Type", "Meaning"], rows) : `\`\`\`ts\n${source}\n\`\`\``,
    uses.length > 0 && `See ${uses.map(linkTo).join(", ")}.`,
  ];
  return { uses, blocks };
}

export function typesPage() {
  const names = new Set([...DECLARED.keys()].filter((name) => !isUnnamed(name)));
  for (const name of names) for (const used of sectionOf(DECLARED.get(name)).uses) names.add(used);
  const fromSdk = [...DECLARATIONS.matchAll(/^export \{ (\w+) \}/gm)].map(([, name]) => code(name));
  return page(
    "# Types",
    [
      "These are all the exports of the package, as `dist/index.d.ts` declares them. That file needs no types of Node's.",
      "[The API](api.md) and [Writing rules](writing-rules.md) show them in use. A member with `?` may be absent, and all that a",
      `rule sees is read-only. The package also passes on these types of the official SDK: ${fromSdk.join(", ")}.`,
    ].join("\n"),
    ...[...names].sort((a, b) => a.localeCompare(b, "en")).flatMap((name) => sectionOf(DECLARED.get(name)).blocks),
  );
}
