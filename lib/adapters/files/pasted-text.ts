/** Undoes what a copy from a chat or a web page adds: code fences, and spaces that don't break. Lines keep their numbers. */
export function unpaste(text: string): string {
  return text
    .replace(/^[ \u00a0]+/gm, (indent) => ' '.repeat(indent.length))
    .replace(/(:|^ *-)\u00a0/gm, '$1 ')
    .replace(/^ *(```|~~~)(\w* *$)?|``` *$/gm, '');
}
