import budget from "./budget.js";
import crash from "./crash.js";
import exitsOnEof from "./exits-on-eof.js";
import firstTry from "./first-try.js";
import growth from "./growth.js";
import hang from "./hang.js";
import noOrphans from "./no-orphans.js";
import ports from "./ports.js";
import stderr from "./stderr.js";

export const processRules = [crash, hang, firstTry, exitsOnEof, noOrphans, stderr, ports, growth, budget];
