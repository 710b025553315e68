/**
 * The engine's one copy of a text, which is how it holds every property's name. As a map's key it is then found by
 * its address, and not compared letter by letter: a past moment looks up a module's name 200,000 times.
 */
export function intern(text: string): string {
  return Object.keys({ [text]: null })[0] as string;
}
