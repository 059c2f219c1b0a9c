// Flaws of the tool list and the parameters that more than one provider refuses.
import { groupBy } from "../../support/lists.js";
import { show } from "../../support/text.js";
import type { RequestOutline, ToolOutline } from "../../trace/outline.js";
import { flawAt } from "./flaws.js";
import type { PlacedMessage } from "./history.js";
import type { Flaw, RequestSubject } from "./types.js";

type RequestFlaw = Flaw<RequestSubject>;

/** For each fact about a tool: what is wrong, to follow "the tool", and the provider's words for it. */
export type SchemaFlaws = Record<string, [what: (value: unknown) => string, words?: string]>;

export const rootIsNoObject = (type: unknown): string =>
  `has a schema whose root ${type === "absent" ? "has no type" : `is of type ${show(type)}`}, where "object" is wanted`;

export const OPENAI_SCHEMA_FLAWS: SchemaFlaws = {
  arrayWithoutItems: [(at) => `has an array without \`items\` at ${at}`, "array schema missing items"],
  looseThoughStrict: [
    (at) => `is \`strict\`, but leaves a property optional or allows others at ${at}`,
    "Invalid schema for function",
  ],
};

export const unknownRoles = (history: PlacedMessage[]): RequestFlaw[] =>
  history
    .filter(({ form }) => form.role)
    .map(({ place, pointer, form }) =>
      flawAt({ id: String(form.role), place, pointer }, "unknown-role", `${place} has the role ${show(form.role)}`),
    );

const theTool = (tool: ToolOutline, tools: ToolOutline[]): { place: string; pointer: string } => ({
  place: `the tool ${show(tool.name, 80)}`,
  pointer: `/outline/tools/${tools.indexOf(tool)}`,
});

export function missingField({ form }: RequestOutline): RequestFlaw[] {
  const place = `\`${form?.missing}\``;
  return form?.missing ? [flawAt({ place }, "missing-field", `${place} is missing or empty`)] : [];
}

/** A tool that is built into the provider has a `type` and need not have a name. */
export function wrongNames(tools: ToolOutline[], pattern: RegExp): RequestFlaw[] {
  return tools
    .filter(({ name, form }) => !form?.type && !pattern.test(name))
    .map((tool) => theTool(tool, tools))
    .map((tool) => flawAt(tool, "tool-name", `the name of ${tool.place} does not fit ${show(pattern.source)}`));
}

export function duplicateTools(tools: ToolOutline[]): RequestFlaw[] {
  const declared = tools.filter(({ name, form }) => name && form?.type !== name);
  return [...groupBy(declared, ({ name }) => name).values()]
    .flatMap((same) => same.slice(1, 2).map((tool) => theTool(tool, tools)))
    .map((tool) => flawAt(tool, "duplicate-tool", `${tool.place} is offered more than once`));
}

export function wrongSchemas(tools: ToolOutline[], flaws: SchemaFlaws): RequestFlaw[] {
  return tools.flatMap((tool) =>
    Object.entries(flaws).flatMap(([fact, [what, words]]) => {
      const value = tool.form?.[fact];
      if (!value) return [];
      const placed = theTool(tool, tools);
      return flawAt(placed, "tool-schema", `${placed.place} ${what(value)}`, { words });
    }),
  );
}
