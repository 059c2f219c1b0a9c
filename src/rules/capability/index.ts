import elicitation from "./elicitation.js";
import fs from "./fs.js";
import updates from "./updates.js";

export const capabilityRules = [fs, elicitation, updates];
