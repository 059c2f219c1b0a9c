import { background } from "./background.js";
import { handshake } from "./handshake.js";
import { prompts } from "./prompts.js";
import { refusals } from "./refusals.js";
import { sessions } from "./sessions.js";

/** The scenarios for what only v2 has. All others run in both versions. */
export const onlyInV2 = [...handshake, ...prompts, ...sessions, refusals, background];
