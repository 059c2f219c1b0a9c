// JSON pointers into a message, by which a finding names the fields at fault.

/** Where a turn's end gives its reason, in v1 and in v2, and the error that may stand in its place. */
export const TURN_END_FIELDS = ["/result/stopReason", "/params/update/stopReason", "/error"];

export const pointerOf = (steps: readonly (string | number)[]): string =>
  steps.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

/** The member of a message that holds its body. */
export const bodyNameOf = (kind: string): string => (kind === "response" ? "result" : "params");

/** The places in a message whose path ends with `field`, such as `locations[].path`, and that hold `value` if one is given. */
export function pointersTo(json: unknown, field: string, value?: unknown): string[] {
  const found: string[] = [];
  const steps: string[] = [];
  const visit = (here: unknown, path: string): void => {
    if (path.endsWith(`.${field}`) && (value === undefined || here === value)) found.push(pointerOf(steps));
    else if (typeof here === "object" && here !== null)
      for (const [key, inner] of Object.entries(here)) {
        steps.push(key);
        visit(inner, Array.isArray(here) ? `${path}[]` : `${path}.${key}`);
        steps.pop();
      }
  };
  visit(json, "");
  return found;
}
