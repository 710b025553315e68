/** One word for a POSIX shell, whatever it holds. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function shellCommand(...words: string[]): string {
  return words.map(shellWord).join(' ');
}

/** `just` pastes its arguments into a script, past any quoting of ours, so it only gets names like these. */
const PLAIN_NAME = /^\w[\w.-]*$/;

/** A call of one of the operators' recipes; null where a name isn't safe to hand to it. */
export function justCommand(recipe: string, ...names: string[]): string | null {
  return names.every((name) => PLAIN_NAME.test(name)) ? ['just', recipe, ...names].join(' ') : null;
}
