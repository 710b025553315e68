/** Half a surrogate pair is valid in JSON, and makes `encodeURIComponent` throw. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}

/** Lines to print. Recorded text must not be able to steer the terminal. */
export function terminalText(lines: string[]): string {
  return lines.map((line) => line.replace(/\p{Cc}/gu, '\uFFFD').trimEnd()).join('\n');
}

/**
 * The engine's one copy of a text, which is how it holds every property's name. As a map's key it is then found by
 * its address, and not compared letter by letter: a past moment looks up a module's name 200,000 times.
 */
export function intern(text: string): string {
  return Object.keys({ [text]: null })[0] as string;
}

/** Line breaks and control characters would end a cell, or reorder what follows. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ');
}
