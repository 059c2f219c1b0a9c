import attachmentUri from "./attachment-uri.js";
import commandOutput from "./command-output.js";
import commandRuns from "./command-runs.js";
import duringTurn from "./during-turn.js";
import extensionRequests from "./extension-requests.js";
import noModes from "./no-modes.js";
import noTerminal from "./no-terminal.js";
import { isDesktop } from "./only.js";
import terminalContent from "./terminal-content.js";

export const desktopRules = [
  noTerminal,
  terminalContent,
  noModes,
  commandRuns,
  commandOutput,
  attachmentUri,
  duringTurn,
  extensionRequests,
].map((rule) => ({ ...rule, isFor: isDesktop }));
