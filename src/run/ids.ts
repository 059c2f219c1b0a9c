import { UsageError } from "../support/errors.js";
import { isId, show } from "../support/text.js";

export function checkIds(noun: "rule" | "scenario", ids: string[]): void {
  ids.forEach((id, index) => {
    if (!isId(id)) throw new UsageError(`The ${noun} id ${show(id)} must have the form family/slug.`);
    if (ids.indexOf(id) < index) throw new UsageError(`Two ${noun}s have the id ${id}.`);
  });
}
