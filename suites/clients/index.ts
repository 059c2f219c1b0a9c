// What only some clients do. Each scenario is for those whose profile has its habit.
import { editing } from "./editing.js";
import { opening } from "./opening.js";
import { prompting } from "./prompting.js";
import { reopen } from "./reopen.js";
import { terminal } from "./terminal.js";

export const clients = [...opening, reopen, ...prompting, ...editing, terminal].map((scenario) => ({
  ...scenario,
  protocolVersion: 1 as const,
}));
