import { isObject, stringAt } from "./json.js";
import { clip } from "./text.js";

const MOST_FIELDS = 500;
const DEEPEST = 8;

type Fields = Map<string, Fields>;

/** The fields that some JSON values have had, as paths such as `content[diff].oldText`. An item is known by its role or type. */
export class FieldPaths {
  private readonly root: Fields = new Map();
  private count = 0;

  /** `opaque` fields hold data, whose keys are no part of the shape. */
  constructor(private readonly opaque: ReadonlySet<string>) {}

  /** Returns the paths that no earlier value had. */
  add(value: unknown): string[] {
    const fresh: string[] = [];
    this.walk(value, this.root, [], fresh);
    return fresh;
  }

  private walk(value: unknown, known: Fields, path: string[], fresh: string[]): void {
    if (Array.isArray(value))
      for (const item of value)
        this.enter(`[${stringAt(item, "role") ?? stringAt(item, "type") ?? ""}]`, item, known, path, fresh);
    else if (isObject(value)) for (const key in value) this.enter(key, value[key], known, path, fresh);
  }

  private enter(step: string, value: unknown, known: Fields, path: string[], fresh: string[]): void {
    if (value === undefined || value === null) return;
    let inner = known.get(step);
    path.push(step);
    if (!inner && this.count++ < MOST_FIELDS) {
      inner = new Map();
      known.set(step, inner);
      fresh.push(clip(path.map((one, index) => (index === 0 || one.startsWith("[") ? one : `.${one}`)).join("")));
    }
    if (inner && path.length < DEEPEST && !this.opaque.has(step)) this.walk(value, inner, path, fresh);
    path.pop();
  }
}
