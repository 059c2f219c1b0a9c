// Live views of data that refuse every write. A view is made only of what is looked at, so one that is not read costs little.

const views = new WeakMap<object, object>();

function refuse(_: unknown, key?: unknown): never {
  const what = typeof key === "string" && !/^(\d+|length)$/.test(key) ? `"${key}"` : "a collection";
  throw new TypeError(
    `it tried to change ${what}, which is read-only. Change a copy, such as [...list] or { ...object }`,
  );
}

const PLAIN: ProxyHandler<object> = {
  get: (target, key) => readOnly(target[key as keyof object]),
  set: refuse,
  defineProperty: refuse,
  deleteProperty: refuse,
  setPrototypeOf: refuse,
  preventExtensions: refuse,
};

/** The methods of a map or a set work only on the real thing. */
const COLLECTION: ProxyHandler<Map<unknown, unknown> | Set<unknown>> = {
  ...PLAIN,
  get(target, key) {
    if (key === "set" || key === "add" || key === "delete" || key === "clear") return () => refuse(target);
    if (key === "has") return (item: unknown) => target.has(item);
    if (key === "get" && target instanceof Map) return (item: unknown) => readOnly(target.get(item));
    const member = Reflect.get(target, key);
    if (typeof member !== "function" || key === "constructor") return member;
    const viewed = (): object =>
      target instanceof Map ? new Map(readOnly([...target])) : new Set(readOnly([...target]));
    return (...args: unknown[]) => member.apply(viewed(), args);
  },
};

/** For a plain object that is seen once, and so need not give the same view again. */
export const readOnlyOnce = <Value extends object>(value: Value): Value => new Proxy<Value>(value, PLAIN);

/** The same object always gives the same view. */
export function readOnly<Value>(value: Value): Value {
  // A proxy may not stand in for the members of a frozen object.
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  let view = views.get(value);
  if (!view) {
    view = value instanceof Map || value instanceof Set ? new Proxy(value, COLLECTION) : readOnlyOnce(value);
    views.set(value, view);
  }
  return view as Value;
}
