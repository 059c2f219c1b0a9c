import type { Probe } from "../src/scripting.js";

/** The options of a request that is wrong on purpose. */
export const probing = (probe: Probe): { probe: Probe } => ({ probe });
