// Builds HTML so that text stays text: whatever is put into a template is escaped, unless it is itself markup.

export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | readonly Markup[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(render).join("");
  return `${content}`.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const markup = (parts: TemplateStringsArray, ...contents: Content[]): Markup =>
  new Markup(parts.map((part, index) => (index === 0 ? part : render(contents[index - 1]) + part)).join(""));
