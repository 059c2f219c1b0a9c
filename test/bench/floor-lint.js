// The least that any reader does with a trace: parse each event, and the line in it.
import { createReadStream } from "node:fs";

let unfinished = "";
for await (const text of createReadStream(process.argv[2], "utf8")) {
  const entries = (unfinished + text).split("\n");
  unfinished = entries.pop();
  for (const entry of entries) JSON.parse(JSON.parse(entry).line ?? "0");
}
