// A file of the user's is never replaced. One that acp-check wrote is known by how it starts.
import { closeSync, openSync, readSync } from "node:fs";

const START_BYTES = 4096;

const KINDS = {
  json: { name: "JSON report", start: /^\{\s*"version":\s*1,\s*"verdict":\s*"(pass|fail|inconclusive)"/ },
  junit: { name: "JUnit report", start: /^(<\?xml[^>]*>\s*)?<testsuites name="acp-check"/ },
  html: {
    name: "HTML report",
    start: /^<!doctype html>.*; form-action 'none'; require-trusted-types-for 'script'">\s*<title>[A-Z]+: /s,
  },
  // A recording names no scenario and no run, and cannot be made again.
  trace: { name: "trace of a run", start: /^\{"acpCheckTrace":1,(?=[^\n]*"scenario":")(?=[^\n]*"run":")/ },
};

export type OutputKind = keyof typeof KINDS;

function startOf(path: string): { start: string; isWhole: boolean } {
  const bytes = Buffer.alloc(START_BYTES);
  const descriptor = openSync(path, "r");
  try {
    const length = readSync(descriptor, bytes);
    return { start: bytes.toString("utf8", 0, length).trimStart(), isWhole: length < START_BYTES };
  } finally {
    closeSync(descriptor);
  }
}

export const isSnapshot = (path: string): boolean => /^acpCheckSnapshot:/m.test(startOf(path).start);

/** Why a regular file must stay. Nothing if it is empty, or an earlier output of this kind. */
export function reasonToKeep(path: string, kind: OutputKind): string | undefined {
  const { start, isWhole } = startOf(path);
  if ((start === "" && isWhole) || KINDS[kind].start.test(start)) return undefined;
  return `that would replace a file that is not an earlier ${KINDS[kind].name}`;
}
