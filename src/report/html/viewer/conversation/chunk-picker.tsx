import type { JSX } from "preact";
import type { KeptEvent } from "../data.js";
import { figure } from "../text.js";

interface ChunkPickerProps {
  events: KeptEvent[];
  index: number;
  onShow(event: number): void;
}

export function ChunkPicker({ events, index, onShow }: ChunkPickerProps): JSX.Element {
  const go = (to: number): void => {
    const chunk = events[to];
    if (chunk) onShow(chunk.event);
  };
  return (
    <p class="chunks wrapped">
      <label>
        Chunk{" "}
        <input
          type="number"
          min={1}
          max={events.length}
          value={index + 1}
          onInput={(event) => go(event.currentTarget.valueAsNumber - 1)}
        />{" "}
        of {figure(events.length)}
      </label>
      <button type="button" aria-disabled={index === 0} onClick={() => go(index - 1)}>
        Previous
      </button>
      <button type="button" aria-disabled={index === events.length - 1} onClick={() => go(index + 1)}>
        Next
      </button>
    </p>
  );
}
