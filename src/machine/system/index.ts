import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { linux } from "./linux.js";
import { macos } from "./macos.js";
import type { Host, System } from "./system.js";
import { windows } from "./windows.js";

const HOST: Host = {
  output: (program, args) =>
    spawnSync(program, args, {
      encoding: "utf8",
      maxBuffer: Number.POSITIVE_INFINITY,
      windowsHide: true,
      env: { ...process.env, LC_ALL: "C", TZ: "UTC" },
    }).stdout ?? "",
  kill(pid, signal) {
    try {
      return process.kill(pid, signal);
    } catch {
      return false;
    }
  },
  isFile: (path) => existsSync(path) && statSync(path).isFile(),
  now: Date.now,
  startedAt: performance.timeOrigin,
};

function thisSystem(): System {
  if (process.platform === "win32") return windows(HOST);
  return process.platform === "linux" ? linux(HOST) : macos(HOST, process.platform);
}

export const SYSTEM: System = thisSystem();
