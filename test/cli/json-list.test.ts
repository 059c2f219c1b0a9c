import fc from "fast-check";
import { parse, parseTree } from "jsonc-parser";
import { expect, test, vi } from "vitest";
import { editList } from "../../src/cli/json-list.js";

vi.mock("jsonc-parser", async (original) => {
  const library = await original<typeof import("jsonc-parser")>();
  return { ...library, parseTree: vi.fn(library.parseTree) };
});

const change = fc.constantFrom(undefined, "remove", { id: "new", more: ["a", "b"] });
const gap = fc.constantFrom("", " ", "\n    ", "\r\n\t", " /* kept */ ", " // kept\n");

test("however the list is laid out, its items change as asked, its comments stay, and plain JSON stays so", () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(change, gap, gap)), gap, fc.boolean(), fc.nat(2), (rows, last, hasComma, adding) => {
      const items = rows.map(([, before, after], id) => `${before}{ "id": ${id} }${after}`);
      const text = `{ "list": [${items.join(",")}${hasComma && rows.length > 0 ? "," : ""}${last}] }`;
      const added = Array(adding).fill({ id: "added" });
      const changes = rows.map(([one]) => one);
      const edited = editList(text, "list", changes, added);
      const errors = [];
      expect(parse(edited, errors, { allowTrailingComma: hasComma }).list).toEqual([
        ...changes.flatMap((one, id) => (one === "remove" ? [] : { id, ...one })),
        ...added,
      ]);
      expect([errors, edited.split("kept").length]).toEqual([[], text.split("kept").length]);
    }),
    { seed: 1, numRuns: 1000 },
  ));

test("new items take the file's indentation and line ends", () => {
  const file = (list) => `${JSON.stringify({ list }, null, "\t")}\n`.replaceAll("\n", "\r\n");
  expect(editList(file([{ a: 1 }]), "list", [{ b: 2 }], [{ a: 3, b: 4 }])).toBe(
    file([
      { a: 1, b: 2 },
      { a: 3, b: 4 },
    ]),
  );
});

test("5,000 items are removed and as many added with one reading of the file", () => {
  const many = (name) => Array.from({ length: 5000 }, (_, index) => ({ [name]: index }));
  const file = (list) => JSON.stringify({ list }, null, 2);
  vi.mocked(parseTree).mockClear();
  expect(editList(file(many("old")), "list", Array(5000).fill("remove"), many("new"))).toBe(file(many("new")));
  expect(parseTree).toHaveBeenCalledTimes(1);
});
