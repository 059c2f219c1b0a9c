// An agent sends its model the same instructions and tools some hundreds of times in a run.

/** Works a result out once for each object, which must not change. */
export function oncePer<Key extends object, Result>(work: (key: Key) => Result): (key: Key) => Result {
  const known = new WeakMap<Key, Result>();
  return (key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key) as Result;
  };
}

const CHARACTERS_KEPT = 1_000_000;
/** What an entry costs besides its text. */
const ENTRY_CHARACTERS = 200;

/** The same for texts. It forgets them all once they are too many. */
export function oncePerText<Result>(work: (text: string) => Result): (text: string) => Result {
  const known = new Map<string, Result>();
  let characters = 0;
  return (text) => {
    if (known.has(text)) return known.get(text) as Result;
    if (characters > CHARACTERS_KEPT) known.clear();
    characters = (known.size === 0 ? 0 : characters) + text.length + ENTRY_CHARACTERS;
    const result = work(text);
    known.set(text, result);
    return result;
  };
}
