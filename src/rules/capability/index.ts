import elicitation from "./elicitation.js";
import fs from "./fs.js";
import terminal from "./terminal.js";
import updates from "./updates.js";

export const capabilityRules = [fs, terminal, elicitation, updates];
