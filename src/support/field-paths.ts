import { isObject, stringAt } from "./json.js";
import { clip } from "./text.js";

const MOST_FIELDS = 500;
const DEEPEST = 8;

interface Field {
  inner: Map<string, Field>;
  isTold?: true;
}

/** The fields that some JSON values have had, as paths such as `content/diff.oldText`. An item is known by its role or type. */
export class FieldPaths {
  private readonly root: Field = { inner: new Map() };
  private count = 0;

  /** `opaque` fields hold data, whose keys are no part of the shape. */
  constructor(private readonly opaque: ReadonlySet<string>) {}

  /** Returns the paths that no earlier value had. */
  add(value: unknown): string[] {
    const fresh: string[] = [];
    this.walk(value, this.root, [], fresh);
    return fresh;
  }

  private walk(value: unknown, field: Field, path: string[], fresh: string[]): void {
    if (Array.isArray(value))
      for (const item of value)
        this.enter(`/${stringAt(item, "role") ?? stringAt(item, "type") ?? ""}`, item, field, path, fresh);
    else if (isObject(value)) for (const key in value) this.enter(key, value[key], field, path, fresh);
  }

  private enter(step: string, value: unknown, outer: Field, path: string[], fresh: string[]): void {
    if (value === undefined || value === null) return;
    if (!outer.inner.has(step) && this.count++ < MOST_FIELDS) outer.inner.set(step, { inner: new Map() });
    const field = outer.inner.get(step);
    if (!field) return;
    path.push(step);
    // An empty object is how ACP says that something is on.
    const hasInside = Array.isArray(value) || (isObject(value) && Object.keys(value).length > 0);
    if (hasInside && path.length < DEEPEST && !this.opaque.has(step)) this.walk(value, field, path, fresh);
    else if (!field.isTold) {
      field.isTold = true;
      fresh.push(written(path));
    }
    path.pop();
  }
}

const written = (path: string[]): string =>
  clip(path.map((step, index) => (step === "/" ? "" : index === 0 || step[0] === "/" ? step : `.${step}`)).join(""));
