import batchWrapper from "./batch-wrapper.js";
import command from "./command.js";
import ids from "./ids.js";
import platform from "./platform.js";
import shape from "./shape.js";
import syntax from "./syntax.js";

export const registryRules = [syntax, shape, ids, platform, command, batchWrapper];
