import allowedRuns from "./allowed-runs.js";
import asked from "./asked.js";
import honoured from "./honoured.js";
import options from "./options.js";
import waits from "./waits.js";
import withdrawn from "./withdrawn.js";

export const permissionRules = [asked, options, honoured, waits, allowedRuns, withdrawn];
