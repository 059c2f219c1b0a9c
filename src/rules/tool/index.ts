import absolutePaths from "./absolute-paths.js";
import announced from "./announced.js";
import asCalled from "./as-called.js";
import background from "./background.js";
import batch from "./batch.js";
import cancel from "./cancel.js";
import commandOutput from "./command-output.js";
import commandRuns from "./command-runs.js";
import diff from "./diff.js";
import fileChange from "./file-change.js";
import finished from "./finished.js";
import firstReport from "./first-report.js";
import offered from "./offered.js";
import outputGrowth from "./output-growth.js";
import patch from "./patch.js";
import recovers from "./recovers.js";
import status from "./status.js";
import statusOrder from "./status-order.js";
import terminalData from "./terminal-data.js";
import terminalId from "./terminal-id.js";
import uniqueId from "./unique-id.js";
import works from "./works.js";
import writeWorks from "./write-works.js";

export const toolRules = [
  offered,
  works,
  announced,
  uniqueId,
  finished,
  status,
  absolutePaths,
  asCalled,
  batch,
  recovers,
  writeWorks,
  fileChange,
  diff,
  outputGrowth,
  firstReport,
  statusOrder,
  patch,
  terminalData,
  terminalId,
  background,
  cancel,
  commandRuns,
  commandOutput,
];
