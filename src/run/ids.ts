import { UsageError } from "../support/errors.js";
import { show } from "../support/text.js";

export function checkIds(noun: "rule" | "scenario", ids: string[]): void {
  ids.forEach((id, index) => {
    if (!/^[a-z\d][\w-]*\/[a-z\d][\w-]*$/i.test(id))
      throw new UsageError(`The ${noun} id ${show(id)} must have the form family/slug.`);
    if (ids.indexOf(id) < index) throw new UsageError(`Two ${noun}s have the id ${id}.`);
  });
}
