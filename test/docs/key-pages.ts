// Makes docs/options.md and docs/scenario-keys.md from `--help` and the JSON Schemas.
import { cli } from "../support/cli.js";
import { anchorOf, code, page, prose, read, table } from "./markdown.js";

const TYPE_WORDS = { string: "text", boolean: "`true` or `false`", integer: "a whole number", number: "a number" };

/** A table for a schema's root, and one for each definition that `headings` names. Other definitions are spelled out. */
function keyTables(file, rootHeading, headings = {}) {
  const root = JSON.parse(read(file));
  const nameOf = ({ $ref }) => $ref?.split("/").at(-1);
  const resolved = (schema) => (schema.$ref ? { ...root.$defs[nameOf(schema)], ...schema } : schema);

  function valuesOf(given) {
    const name = nameOf(given);
    if (name in headings) return [`[${headings[name].toLowerCase()}](#${anchorOf(headings[name])})`];
    if (name === "time") return ["a time"];
    if (name === "moment") return ["a [moment](cancellation.md#moments)"];
    const schema = resolved(given);
    if ("const" in schema || schema.enum) return (schema.enum ?? [schema.const]).map(code);
    const items = schema.items && `a list (${valuesOf(schema.items).join(", ")})`;
    if (schema.items && schema.else) return [...valuesOf(schema.else), "or a list of those"];
    if (schema.if) return [schema.else, schema.then].flatMap(valuesOf);
    const entries = schema.additionalProperties && `an object (${valuesOf(schema.additionalProperties).join(", ")})`;
    const words = { ...TYPE_WORDS, array: items ?? "a list", object: entries || "an object" };
    return [schema.type ?? (items ? "array" : "object")].flat().map((type) => words[type]);
  }

  /** The object, if any, whose keys are listed under this one's. */
  function innerOf(given) {
    if (!given || nameOf(given) in headings) return undefined;
    const schema = resolved(given);
    return schema.properties ? schema : (innerOf(schema.then) ?? innerOf(schema.else) ?? innerOf(schema.items));
  }

  const rowsOf = ({ properties, required = [] }, path = "") =>
    Object.entries(properties)
      .filter(([key]) => key !== "$schema")
      .flatMap(([key, schema]) => {
        const meaning = [required.includes(key) && "Required.", resolved(schema).description].filter(Boolean).join(" ");
        const row = [code(path + key), valuesOf(schema).join(", "), prose(meaning)];
        return [row, ...(innerOf(schema) ? rowsOf(innerOf(schema), `${path}${key}.`) : [])];
      });

  const parts = [
    [rootHeading, root],
    ...Object.entries(headings).map(([name, heading]) => [heading, root.$defs[name]]),
  ];
  return parts.flatMap(([heading, schema]) => [
    `## ${heading}`,
    prose(schema.description ?? ""),
    table(["Key", "Takes", "Meaning"], rowsOf(schema)),
  ]);
}

async function helpOf(...command) {
  const text = (await cli([...command, "--help"])).stdout.replace(/\n {3,}/g, " ");
  const [, usage, about] = /^Usage: (.*)\n\n([\s\S]*?)\n\n/.exec(text);
  const flags = [...text.matchAll(/^ {2}(?:-\w, )?(--.*?) {2,}(.*)/gm)].map(([, flag, meaning]) => [flag, meaning]);
  return { text, usage, about: about.replaceAll("\n", " "), flags: flags.filter(([flag]) => flag !== "--help") };
}

const sentence = (text) => prose(text[0].toUpperCase() + text.slice(1).replace(/\.?$/, "."));
const flagTable = (flags) =>
  flags.length > 0 &&
  table(
    ["Flag", "Meaning"],
    flags.map(([flag, meaning]) => [code(flag), sentence(meaning)]),
  );

export async function optionsPage() {
  const main = await helpOf();
  const isShared = ([flag, meaning]) => new Map(main.flags).get(flag) === meaning;
  const blocks = ["## acp-check", code(main.usage), flagTable(main.flags)];
  for (const name of main.text.split(/^Commands.*/m)[1].match(/(?<=^ {2})\w+/gm)) {
    const { usage, about, flags } = await helpOf(name);
    const shared = flags.filter(isShared).map(([flag]) => code(flag.split(" ")[0]));
    blocks.push(
      `## acp-check ${name}`,
      code(usage),
      sentence(about),
      flagTable(flags.filter((flag) => !isShared(flag))),
    );
    if (shared.length > 0) blocks.push(`It takes these flags [of a run](#acp-check): ${shared.join(", ")}.`);
  }
  return page(
    "# Options",
    "This page lists every flag and config key. [Command line and config](cli.md) says how they behave. A time is written as\n`500ms`, `5s` or `2m`.",
    ...blocks,
    ...keyTables("acp-check.schema.json", "Config keys"),
  );
}

export const scenarioKeysPage = () =>
  page(
    "# Scenario keys",
    "This page lists all that a [scenario file](scenario-files.md) may hold. A time is written as `500ms`, `5s` or `2m`.",
    ...keyTables("acp-check.scenario.schema.json", "The file", {
      step: "A step",
      reply: "A reply",
      expect: "Expectations",
      expectedText: "Expected text",
    }),
  );
