import { FORMAT, FORMAT_KEY } from "../../judge/snapshot/text.js";
import type { Path, Tree } from "../../judge/snapshot/tree.js";
import { UsageError } from "../../support/errors.js";
import { isObject } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { readText } from "../../support/settings-file.js";
import { show } from "../../support/text.js";
import { lookalikeIn, parseYaml } from "../../support/yaml-file.js";

export interface StoredSnapshot {
  facts: Tree;
  /** Of a place, or of the nearest around it that the file has. */
  lineOf(path: Path): number;
}

const CONFLICT = /^(<{7}|={7}|>{7})( |\r?$)/m;

/** Nothing for an empty file. Any other that is no snapshot is a usage error. */
export const readSnapshot = (path: string): StoredSnapshot | undefined =>
  readText(path, "snapshot", LIMITS.snapshotFileBytes, (text) => (text.trim() === "" ? undefined : parsed(text, path)));

function parsed(text: string, path: string): StoredSnapshot {
  const refuseOther = (): never => {
    throw (
      (text.includes(FORMAT_KEY) && lookalikeIn(text, path)) ||
      new UsageError(
        `${path} is not a snapshot, since it has no line "${FORMAT_KEY}: ${FORMAT}". Name another file, or remove that one.`,
      )
    );
  };
  if (!text.includes(FORMAT_KEY)) refuseOther();
  if (CONFLICT.test(text))
    throw new UsageError(
      `${path}:${text.slice(0, text.search(CONFLICT)).split("\n").length}: a merge conflict is marked here. Keep either side, and then update the snapshot.`,
    );
  const { content, lineOf } = parseYaml(text, path, "snapshot");
  const { [FORMAT_KEY]: format, ...facts } = isObject(content) ? content : refuseOther();
  if (format === undefined) refuseOther();
  if (format !== FORMAT)
    throw new UsageError(
      `${path}:${lineOf([FORMAT_KEY])}: ${
        typeof format === "number" && format > FORMAT
          ? `this snapshot has format ${format}, and this acp-check reads only ${FORMAT}. Upgrade acp-check.`
          : `${FORMAT_KEY} must be ${FORMAT}, not ${show(format)}.`
      }`,
    );
  return {
    facts: withoutNulls(facts) as Tree,
    lineOf: (place) => place.map((_, index) => lineOf(place.slice(0, index + 1))).findLast(Boolean) ?? 1,
  };
}

/** A key whose last line was deleted by hand holds nothing. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== null).map(withoutNulls);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item === null ? [] : [[key, withoutNulls(item)]])),
  );
}
