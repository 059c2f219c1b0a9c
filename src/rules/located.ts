import type { Violation } from "../judge/engine/rule.js";
import { pointersTo } from "../protocol/pointers.js";

/** Gives a fault its fields. They are looked for only if it is kept, since one message can have thousands of faults. */
export function locatedIn(json: unknown, field: string, value: unknown, fault: Violation): Violation {
  return {
    ...fault,
    get fields() {
      return pointersTo(json, field, value);
    },
  };
}
