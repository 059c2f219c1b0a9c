import flush from "./flush.js";
import longLine from "./long-line.js";
import malformedInput from "./malformed-input.js";
import newline from "./newline.js";
import splitMessage from "./split-message.js";
import stdoutJson from "./stdout-json.js";
import utf8 from "./utf8.js";

export const transportRules = [stdoutJson, utf8, newline, flush, longLine, splitMessage, malformedInput];
