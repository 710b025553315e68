const SMALL_NUMBERS = ['no', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'];

/** `two`, `12` */
export function numberWord(count: number): string {
  return SMALL_NUMBERS[count] ?? count.toLocaleString('en-US');
}

/** `1 run`, `12 runs` */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}

/** `one deploy`, `two deploys`, `12 deploys` */
export function spelled(count: number, noun: string, plural = `${noun}s`): string {
  return `${numberWord(count)} ${count === 1 ? noun : plural}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `a`, `a and b`, `a, b and 3 more`. A single name more is as short as its count. */
export function listed(names: readonly string[], most = Infinity): string {
  const shown = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** A rate that isn't zero never reads 0%, nor one that isn't whole 100%. */
export function formatRate(rate: number): string {
  if (rate > 0 && rate < 0.01) return '<1%';
  return rate < 1 && rate > 0.99 ? '>99%' : `${Math.round(rate * 100)}%`;
}
