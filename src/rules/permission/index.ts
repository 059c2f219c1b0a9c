import allowedRuns from "./allowed-runs.js";
import honoured from "./honoured.js";
import options from "./options.js";
import waits from "./waits.js";

export const permissionRules = [options, honoured, waits, allowedRuns];
