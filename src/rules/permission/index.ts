import allowedRuns from "./allowed-runs.js";
import asked from "./asked.js";
import honoured from "./honoured.js";
import namesWork from "./names-work.js";
import once from "./once.js";
import options from "./options.js";
import waits from "./waits.js";
import withdrawn from "./withdrawn.js";

export const permissionRules = [asked, options, namesWork, honoured, waits, once, allowedRuns, withdrawn];
