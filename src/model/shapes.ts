// What a run learns of how an agent's turns and side calls look. It holds the agent's words, so it stays in memory.
import { oncePerText } from "../support/memo.js";
import { followsCall, isUsersText, type OfferedTool, type PlacedPart } from "./request.js";

/** What the agent put into a request by itself, apart from the conversation. */
export interface Shape {
  /** Its tools, its choice among them, and each word of its instructions. */
  traits: Set<string>;
  isFollowUp: boolean;
}

/** How a side call differs from a turn's request. */
interface Lesson {
  has: string[];
  lacks: string[];
  isFollowUp: boolean;
  /** The agent puts its answer in the place of the prompt. */
  restates?: true;
}

const SHAPES_KEPT = 50;
const CHARACTERS_READ = 20_000;
/** Instructions vary with the folder, the day and the mode, so this share of a difference is enough to know it by. */
const MOST_OF = 0.6;
const NEARLY_ALL = 0.9;
/** Fewer words of difference may be chance. */
const TELLING = 3;

/** Words with digits are times and ids, which differ from one request to the next. */
function wordsOf(text: string): string[] {
  const ends =
    text.length > 2 * CHARACTERS_READ ? `${text.slice(0, CHARACTERS_READ)} ${text.slice(-CHARACTERS_READ)}` : text;
  return (ends.match(/[\p{L}\p{M}\p{N}-]+/gu) ?? []).filter((word) => !/\d/.test(word));
}

const traitsIn = oncePerText((text) => [...new Set(wordsOf(text))].map((word) => [word, `system ${word}`] as const));

export function shapeOf(
  parts: PlacedPart[],
  tools: OfferedTool[],
  toolChoice: string,
  signs: string[],
  promptAt = 0,
): Shape {
  const ours = new Set(wordsOf(signs.join(" ")));
  const lastReply = parts.findLastIndex(({ role, message }) => role === "assistant" && message < promptAt);
  const offer = tools.length > 0 ? tools.map(({ name }) => `tool ${name}`) : ["no tools"];
  const traits = new Set([...offer, `choice ${toolChoice}`]);
  for (const [index, part] of parts.entries()) {
    const isInstruction = part.role === "system";
    if (!isInstruction && !(index > lastReply && isUsersText(part))) continue;
    for (const [word, asInstruction] of traitsIn(part.text ?? ""))
      if (!ours.has(word)) traits.add(isInstruction ? asInstruction : word);
  }
  return { traits, isFollowUp: followsCall(parts) };
}

const onlyIn = (one: Shape, other: Shape): string[] => [...one.traits].filter((trait) => !other.traits.has(trait));

const lessonOf = (side: Shape, turn: Shape): Lesson => ({
  has: onlyIn(side, turn),
  lacks: onlyIn(turn, side),
  isFollowUp: side.isFollowUp,
});

function fits({ has, lacks, isFollowUp }: Lesson, shape: Shape): boolean {
  const held = (traits: string[]): number => traits.filter((trait) => shape.traits.has(trait)).length;
  return (
    isFollowUp === shape.isFollowUp && held(has) >= MOST_OF * has.length && held(lacks) <= (1 - MOST_OF) * lacks.length
  );
}

function areAlike(one: Shape, other: Shape, share: number): boolean {
  const [fewer, more] = one.traits.size < other.traits.size ? [one.traits, other.traits] : [other.traits, one.traits];
  // Each trait that only the smaller has stands against one more that only the larger has.
  let left = (1 - share) * (fewer.size + more.size) - (more.size - fewer.size);
  if (one.isFollowUp !== other.isFollowUp || left < 0) return false;
  for (const trait of fewer) {
    if (!more.has(trait)) left -= 2;
    if (left < 0) return false;
  }
  return true;
}

const plus = <Item>(items: Item[], item: Item): Item[] => [...items, item].slice(-SHAPES_KEPT);

export class KnownShapes {
  private lessons: Lesson[] = [];
  /** Of requests whose answer the agent showed or acted on. No lesson may fit one. */
  private turns: Shape[] = [];
  /** Those of them that a test other than a lesson takes for side calls. */
  private reclaimed: Shape[] = [];

  get hasSeenTurn(): boolean {
    return this.turns.length > 0;
  }

  isSideCall(shape: Shape): boolean {
    return this.lessons.some((lesson) => fits(lesson, shape));
  }

  restates(shape: Shape): boolean {
    return this.lessons.some((lesson) => lesson.restates && fits(lesson, shape));
  }

  wasReclaimed(shape: Shape): boolean {
    return !this.isSideCall(shape) && this.reclaimed.some((known) => areAlike(known, shape, NEARLY_ALL));
  }

  /** Not if the two are one request sent twice, or if what sets `side` apart has been seen in a turn. */
  mayBeSideCall(side: Shape, turn: Shape): boolean {
    const lesson = lessonOf(side, turn);
    return lesson.has.length + lesson.lacks.length > 0 && !this.turns.some((known) => fits(lesson, known));
  }

  addSideCall(side: Shape, turn: Shape): void {
    if (!this.isSideCall(side)) this.lessons = plus(this.lessons, lessonOf(side, turn));
  }

  addRestating(side: Shape, turn: Shape): void {
    this.lessons = plus(this.lessons, { ...lessonOf(side, turn), restates: true });
  }

  /** What comes just after a turn's end may come just before it the next time. Knowing it then saves a slip. */
  addLateCall(late: Shape, turn: Shape): void {
    if (onlyIn(late, turn).length >= TELLING && this.mayBeSideCall(late, turn)) this.addSideCall(late, turn);
  }

  addTurn(shape: Shape): void {
    if (this.turns.findLast((known) => areAlike(known, shape, 1))) return;
    this.turns = plus(this.turns, shape);
    this.lessons = this.lessons.filter((lesson) => !fits(lesson, shape));
  }

  reclaim(shape: Shape): void {
    this.addTurn(shape);
    this.reclaimed = plus(this.reclaimed, shape);
  }
}
