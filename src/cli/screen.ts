import chalk, { Chalk, type ChalkInstance, chalkStderr } from "chalk";

/** Where people read: stdout, or stderr when a report takes stdout. */
export interface Screen {
  stream: NodeJS.WriteStream;
  paint: ChalkInstance;
  /** Lines may be redrawn. */
  isLive: boolean;
  print(lines: string[]): void;
}

export function screenOn(name: "stdout" | "stderr"): Screen {
  const stream = process[name];
  const detected = name === "stdout" ? chalk : chalkStderr;
  return {
    stream,
    paint: process.env.NO_COLOR ? new Chalk({ level: 0 }) : detected,
    isLive: stream.isTTY === true && !process.env.CI && process.env.TERM !== "dumb",
    print: (lines) => stream.write(lines.map((line) => `${line}\n`).join("")),
  };
}
