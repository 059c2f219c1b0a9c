import { Document, isCollection, isScalar, visit } from "yaml";
import { inert } from "../../support/text.js";
import type { ScenarioData } from "./types.js";

/** Keys whose values read best on one line. */
const INLINE = ["permission", "cancel", "job", "set", "params", "needs", "client", "form", "run"];

/** A scenario as the text of its file. Foreign text in it is escaped, so that the file can be printed as it is. */
export function scenarioText(data: ScenarioData, comments: string[]): string {
  const document = new Document(data, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(key) && INLINE.includes(String(key.value)) && isCollection(value)) value.flow = true;
    },
    Scalar(_, scalar) {
      // In double quotes, YAML reads the escapes that `inert` writes.
      if (typeof scalar.value === "string" && inert(scalar.value) !== scalar.value) scalar.type = "QUOTE_DOUBLE";
    },
  });
  const lines = document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: true })
    .trimEnd()
    .split("\n");
  return [...comments.map((comment) => `# ${comment}`), ...lines].map((line) => `${inert(line)}\n`).join("");
}
