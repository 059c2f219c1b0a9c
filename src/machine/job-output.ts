import { AWKWARD_LINES } from "../support/awkward-text.js";

export const JOB_SCRIPT = "acp-check-job.cjs";

export const REPORT_LINES = /* @__PURE__ */ Array.from({ length: 100 }, (_, index) =>
  `Line ${index + 1} `.padEnd(200, "of a long report. "),
);

export const markOfJob = (name: string): string => `acp-check-canary-output-of-${name}`;

/** All that a job prints, if that is to be compared with what the client and the model get. */
export function outputOfJob(name: string, manner: string | undefined): string | undefined {
  if (manner === "quick") return `${markOfJob(name)}\n${AWKWARD_LINES}`;
  return manner === "verbose" ? [markOfJob(name), ...REPORT_LINES].join("\n") : undefined;
}
