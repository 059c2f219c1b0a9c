// The small changes that can be made to a file: a statement, a condition or a field removed.
// Stryker's instrumenter does not fit. It empties a whole object, never one field, removes no lone assignment or
// return, and needs Node 22. Rolldown's parser is here already, and reads TypeScript.
import { createHash } from "node:crypto";
import { parseSync } from "rolldown/utils";

/** Not declarations, without which nearly any agent would crash, and so flatter the figure. */
const STATEMENT = /^(Expression|Return|Throw|Break|Continue|For|ForIn|ForOf|While|DoWhile)Statement$/;
const BRANCH = /^(IfStatement|ConditionalExpression)$/;
const EFFECT = /^(Call|New|Await|Yield|Assignment|Update|TaggedTemplate|Import)Expression$/;

export const digestOf = (...parts) => createHash("sha256").update(JSON.stringify(parts)).digest("hex");

export const parses = (file, source) => parseSync(file, source, { showSemanticErrors: true }).errors.length === 0;

const childrenOf = (node) =>
  Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");

const isLogical = ({ type, operator }) => type === "LogicalExpression" && operator !== "??";
const bare = (node) => (node.type === "ParenthesizedExpression" ? bare(node.expression) : node);
const hasEffect = (node) => EFFECT.test(node.type) || node.operator === "delete" || childrenOf(node).some(hasEffect);
const isRemovable = (node) => STATEMENT.test(node.type) && !node.directive && node.expression?.callee?.type !== "Super";
const isOneStatement = (node) => (node.body?.length === 1 ? isRemovable(node.body[0]) : isRemovable(node));

/** `probe` is the code that must be run for the change to matter, and `when` how that must come out, if it is known. */
function changesAt(node, parent, source, isTest) {
  const textOf = ({ start, end }) => source.slice(start, end);
  const change = (kind, { start, end }, replacement, probe, when) => ({ kind, start, end, replacement, probe, when });
  // A condition that is only read makes no difference where it comes out as it is forced to.
  const condition = (range, replacement, probe, when) =>
    change("condition", range, replacement, probe, hasEffect(probe) ? undefined : when);
  if (isRemovable(node) && parent.type !== "LabeledStatement") return [change("statement", node, ";", node)];
  if (node.type === "ObjectExpression")
    return node.properties.map(({ start, end }, index) => {
      const until =
        node.properties[index + 1]?.start ?? end + (/^\s*,/.exec(source.slice(end, node.end))?.[0].length ?? 0);
      return change("field", { start, end: until }, "", node);
    });
  if (BRANCH.test(node.type)) {
    const { test, consequent, alternate } = node;
    // Forcing it false would be the same as removing that statement.
    const values = !alternate && isOneStatement(consequent) ? [true] : [true, false];
    return values.map((value) => condition(test, String(value), test, !value));
  }
  if (!isLogical(node)) return [];
  const { left, right } = node;
  const decides = node.operator === "||";
  return [
    condition(node, textOf(right), left, decides),
    condition(node, textOf(left), right, isTest ? decides : undefined),
  ];
}

/** Whether a condition holds only if a part of it that matches the pattern does. */
function needs(test, matches) {
  const node = bare(test);
  if (!isLogical(node)) return node.operator !== "!" && matches(node);
  return [node.left, node.right][node.operator === "&&" ? "some" : "every"]((side) => needs(side, matches));
}

/** The parts of a node that run only behind code which matches. */
function guardedIn(node, matches) {
  if (node.type === "FunctionDeclaration" && matches({ start: node.start, end: node.body.start })) return [node.body];
  if (BRANCH.test(node.type) && needs(node.test, matches)) return [node.consequent];
  if (isLogical(node) && node.operator === "&&" && needs(node.left, matches)) return [node.right];
  const statements = node.type === "BlockStatement" ? node.body : [];
  const exit = statements.findIndex(
    ({ test, consequent }) =>
      consequent?.type === "ReturnStatement" && test.operator === "!" && needs(test.argument, matches),
  );
  return exit < 0 ? [] : statements.slice(exit + 1);
}

/**
 * Every change that can be made to a file. An id outlasts edits to other lines. `leaveOut` takes out the lines that it
 * matches, the branches that need a condition which it matches, and the functions whose heads it matches.
 */
export function changesIn(file, source, leaveOut) {
  const { program, errors } = parseSync(file, source, { preserveParens: true });
  if (errors.length > 0) throw new Error(`Cannot parse ${file}: ${errors[0].message}`);
  const matches = ({ start, end }) => leaveOut?.test(source.slice(start, end)) === true;
  const found = [];
  const visit = (node, parent, isTest) => {
    found.push(...changesAt(node, parent, source, isTest));
    const guarded = guardedIn(node, matches);
    const passesOn = isTest && (isLogical(node) || node.type === "ParenthesizedExpression");
    for (const child of childrenOf(node))
      if (!guarded.includes(child))
        visit(child, node, passesOn || node.operator === "!" || (child === node.test && node.type !== "SwitchCase"));
  };
  visit(program, undefined, false);
  const repeats = new Map();
  return found.flatMap(({ probe, ...change }) => {
    const { kind, start, end, replacement } = change;
    const firstLine = linesAround(source, start, start);
    if (matches(firstLine) || (kind === "condition" && matches(change))) return [];
    const key = digestOf(file, source.slice(firstLine.start, end).trim(), source.slice(start, end), replacement);
    repeats.set(key, (repeats.get(key) ?? 0) + 1);
    return {
      id: digestOf(key, repeats.get(key)).slice(0, 8),
      file,
      line: source.slice(0, start).split("\n").length,
      ...change,
      probe: { start: probe.start, end: probe.end, isStatement: kind === "statement" },
    };
  });
}

function linesAround(source, start, end) {
  const lineEnd = source.indexOf("\n", end);
  return { start: start && source.lastIndexOf("\n", start - 1) + 1, end: lineEnd < 0 ? source.length : lineEnd };
}

export const applied = (source, { start, end, replacement }) =>
  source.slice(0, start) + replacement + source.slice(end);

export function diffOf(source, change) {
  const { start, end } = linesAround(source, change.start, change.end);
  const was = source.slice(start, end).split("\n");
  const now = applied(source.slice(start, end), { ...change, start: change.start - start, end: change.end - start })
    .split("\n")
    .filter((line) => !/^\s*;?$/.test(line));
  if (was.length > 1 && was.at(-1).trim() === now.at(-1)?.trim())
    [was.length, now.length] = [was.length - 1, now.length - 1];
  return [...was.map((line) => `-${line}`), ...now.map((line) => `+${line}`)].join("\n");
}

/** All changes in an order that the seed decides. Its start is a uniform sample, and is the start of any larger one. */
export const shuffled = (changes, seed) =>
  changes
    .map((change) => ({ change, place: digestOf(seed, change.id) }))
    .sort((a, b) => (a.place < b.place ? -1 : 1))
    .map(({ change }) => change);
