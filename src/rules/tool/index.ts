import absolutePaths from "./absolute-paths.js";
import announced from "./announced.js";
import finished from "./finished.js";
import uniqueId from "./unique-id.js";
import writeWorks from "./write-works.js";

export const toolRules = [announced, uniqueId, finished, absolutePaths, writeWorks];
