import type { ComponentChildren, JSX } from "preact";

export function Section({
  id,
  title,
  children,
}: {
  id?: string;
  title: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section id={id} tabIndex={id ? -1 : undefined}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}
