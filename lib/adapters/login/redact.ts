import { stripVTControlCharacters } from 'node:util';
import { scanForSecrets } from './secret-scanner';

export const HIDDEN = '[hidden]';

/** Shorter values, such as `true` or `info`, are in every message and are nobody's secret. */
const SHORTEST_SECRET = 6;

const PASSWORD = String.raw`passw(?:or)?d|passphrase|(?<![a-z])(?:pwd?|pass)(?![a-z])`;
const SECRET_NAME = String.raw`(?:${PASSWORD}|secret|token|credential|(?:api|access|private)[_-]?key)\w{0,20}`;
const VALUE = String.raw`(?:\\?"[^"]*"|'[^']*'|[^\s&,]+)`;

/** What follows each of these is a credential. */
const BEFORE_CREDENTIAL = [
  String.raw`authorization\\?["']?[:=] ?\\?["']?(?:bearer |basic |token )?`,
  String.raw`\bbearer (?!token\b)`,
  String.raw`${SECRET_NAME}(?: ?= ?|\\?["']: ?|: (?=\S*[\d_-]))`,
  String.raw`(?:${PASSWORD})\w{0,20}: ?`,
  String.raw`\s--[\w-]{0,30}${SECRET_NAME} `,
  String.raw`\s(?:-u|--user) (?=\S+:)`,
];
const CREDENTIAL = new RegExp(`(${BEFORE_CREDENTIAL.join('|')})${VALUE}`, 'gi');

/** The last lines of what a program or a server said, on one line, without anything that may be a credential. */
export function quotable(text: string, secrets: string[] = []): string {
  const lastLines = hideKnown(stripVTControlCharacters(text), secrets)
    .replace(/-----BEGIN[^]*?(-----END[^\n]*|$)/g, HIDDEN)
    .split(/[\r\n]+/)
    // A shell's trace shows each command with its variables filled in.
    .filter((line) => line.trim() && !/^\++ /.test(line))
    .slice(-2)
    .map((line) => line.slice(0, 4096))
    .join(' ')
    .replace(/[\s\p{Cc}]+/gu, ' ');
  const said = hideCredentials(lastLines)
    .replace(/\bBasic \S+/g, `Basic ${HIDDEN}`)
    .replace(/((?:key|code|signature)\w{0,20}(?:=|["']: ?|: (?=\S*[\d_-])))[^\s&,]+/gi, `$1${HIDDEN}`)
    .replace(/\b([A-Z][A-Z\d_]{2,}=)\S+/g, `$1${HIDDEN}`)
    .replace(/[\w+/=.-]{20,}/g, (word) => (looksRandom(word) ? HIDDEN : word))
    .trim()
    .replace(/\.$/, '');
  return said.length > 400 ? `${said.slice(0, 400)}…` : said;
}

/** Hides what the text itself calls a credential, and what the scanner knows for one. Names and hashes stay. */
export function hideCredentials(text: string): string {
  const scanned = scanForSecrets(text).map(([start, end]) => text.slice(start, end));
  const plain = hideKnown(text.replace(/\/\/[^\s/"]*@/g, `//${HIDDEN}@`), scanned);
  return plain.replace(CREDENTIAL, `$1${HIDDEN}`);
}

/** The longest go first, since one may hold another. */
export function hideKnown(text: string, secrets: readonly string[]): string {
  return secrets
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
}

/** Names and paths are made of words; keys and tokens have long runs that mix letters and digits. */
export function looksRandom(word: string): boolean {
  const mixed = (run: string): boolean => /\d/.test(run) && /[a-z]/i.test(run);
  return (word.match(/[a-z\d+]{12,}/gi) ?? []).some(mixed) || /[A-Z]{12}/.test(word);
}
