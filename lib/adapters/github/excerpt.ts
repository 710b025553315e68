// No list of secrets' shapes is complete. So a log's line is kept only for what it is, and an error message only as
// far as it is made of plain words. The job's own page has the rest.
import { hideKnown, looksRandom } from '@/lib/adapters/login/redact';
import { scanForSecrets } from '@/lib/adapters/login/secret-scanner';

const MOST_LINES = 12;
const LONGEST_LINE = 300;

/** Of a line that begins with one of these, the match is kept. */
const FACTS = [
  // Tofu's lock, and the place of its error.
  /^ *(?:Path: +[\w./:-]{1,200}\.tfstate|Operation: +Operation\w+|Who: +[\w.-]{1,50}@[\w.-]{1,80})$/,
  /^ *Created: +\d{4}-[\d :.+-]{15,40}(?:UTC)?/,
  /^ +on [\w./-]+\.tf line \d+/,
  /^ +with [a-z][\w-]*(?:\.[\w-]+|\[\d+\])+(?=[,[])/,
  // A failed test, without its parameters; a failed runner set.
  /^(?:FAILED|ERROR) [\w./-]+\.py(?:::\w+)*/,
  /^ *--- FAIL: \w+/,
  /^ *✗ [a-z\d][a-z\d.-]*$/,
];

/** A lock's id looks random, and is what the reader needs. */
const LOCK_ID = /^ *ID: +[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

/** How helm, tofu, kubectl, the AWS CLI, git, curl, Actions and OSDC's scripts begin an error message. */
const ERROR_MESSAGE = new RegExp(
  [
    /^ *(?:\[[a-z\d-]+\] )?(?:Error|ERROR)(?: message| from server(?: \(\w+\))?)?: /,
    /^(?:error|fatal): |^curl: \(\d+\) |^##\[error\]/,
    /^(?=An error occurred \(|Unable to connect to the server: |FAILED linters: |(?:Lint|Tests) FAILED\b)/,
    /^ *(?=Tofu plan failed\.$|Helm upgrade failed after |resource (?:not ready, |\w+\/\S+ not ready))/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** Programs' own phrases, which hold no value. They are kept wherever they stand, since they often follow one. */
const VERDICTS = new RegExp(
  [
    'field is immutable|context deadline exceeded|timed out waiting for the condition|i/o timeout',
    'connection refused|no such host|no space left on device|permission denied|command not found',
    'ExpiredToken|AccessDenied|UnauthorizedOperation|not authorized to perform: [a-z\\d-]+:[A-Z][A-Za-z]+',
    'security token included in the request is (?:expired|invalid)|No valid credential sources found',
    'Could not load credentials from any providers|the server has asked for the client to provide credentials',
  ].join('|'),
  'g',
);

/** Kubernetes and helm quote an object's name in these places. Anywhere else, quotes may hold a value. */
const OBJECT_NAME =
  /(?:[\w.]+ )?"[a-z\d][a-z\d.-]{0,62}"(?= (?:with kind|is invalid|is forbidden|not found|already exists|has no deployed)\b)/g;

const NAMES_SECRET =
  /pass(?!ed|es|ing)|pwd|pw\b|secret|token|key|cred|bearer|basic|auth(?!oriz(ed|ing))|cookie|session|signature|\bpin\b/i;
/** Such as `Password`, `api_key:` or `value:`. The word itself is no value, and what follows it may be. */
const LABEL = /^(?:password|secret|token|key|credential)s?$|^[a-z_.]+:$/i;
const ANNOUNCES_VALUE = /^(?:value|got|input|data|body|output|[A-Z\d]+_\w+):$/i;
/** A word, a CamelCase name, a small number, or something short like `ec2`, `30s` and `v1beta1`. */
const PLAIN_PART =
  /^(?:[a-z]{1,20}|[A-Z]{1,12}s?|[a-z]{0,12}(?:[A-Z]{1,4}[a-z]{2,15}|[AIO]n|I[fst]|[NT]o|Up){1,8}(?:IP|ID)?|[a-z\d]{1,5}|[A-Z]{1,3}v?\d|v\d(?:alpha|beta)\d)$/;

function isPlain(word: string): boolean {
  const core = word.replace(/^\(|[).,:;]+$/g, '').replace(/\(s$/, '');
  return word === '-' || core.split(/[-_./]|\[\d+\]\.?/).every((part, n) => (part ? PLAIN_PART.test(part) : n > 0));
}

/** How much of an error message stands before the first sign of a value. */
function plainLength(message: string): number {
  const blank = (phrase: string): string => (looksRandom(phrase) ? phrase : ' '.repeat(phrase.length));
  const rest = message.replace(VERDICTS, (phrase) => ' '.repeat(phrase.length)).replace(OBJECT_NAME, blank);
  for (const { 0: word, index } of rest.matchAll(/\S+/g)) {
    if (/^[().,:;]+$/.test(word)) continue;
    if (!isPlain(word) || index + word.length > LONGEST_LINE) return index;
    if (ANNOUNCES_VALUE.test(word)) return index + word.length;
    if (NAMES_SECRET.test(word)) return LABEL.test(word) ? index + word.length : index;
  }
  return message.length;
}

/** How much of the line may be kept: nothing, unless we know what it is. */
function keptLength(line: string): number {
  const fact = FACTS.map((pattern) => pattern.exec(line)?.[0]).find(Boolean);
  if (fact) return fact.length;
  const heading = ERROR_MESSAGE.exec(line)?.[0];
  return heading === undefined ? 0 : heading.length + plainLength(line.slice(heading.length, 4 * LONGEST_LINE));
}

function keptOf(raw: string, secrets: string[]): string {
  const line = hideKnown(raw.replace(/^│ ?/, '').replace(/[\p{Cc}\p{Bidi_Control}]+/gu, ' '), secrets).trimEnd();
  if (LOCK_ID.test(line)) return line;
  const allowed = keptLength(line);
  // A trace, a comment or a plan's line says nothing of what happened, whatever phrase it holds.
  if (allowed === 0 && /^ *[-+~#]/.test(line)) return '';
  const length = allowed && Math.min(allowed, LONGEST_LINE, scanForSecrets(line)[0]?.[0] ?? Infinity);
  const kept = line.slice(0, length).replace('##[error]', '').trimEnd();
  if (length === line.length) return kept;
  const verdicts = [...new Set(line.slice(length).match(VERDICTS))].join(' … ');
  if (!kept) return verdicts === line.trim() ? line : verdicts && `… ${verdicts}`;
  return `${kept} … ${verdicts}`.trimEnd();
}

/** The lines of a log that are fit to keep and to show. `secrets` are values that we know to be secret. */
export function excerptOf(lines: string[], secrets: string[], end: 'first' | 'last' = 'first'): string[] {
  const kept = lines.map((line) => keptOf(line, secrets)).filter(Boolean);
  // Each is copied, since a slice would keep the log's whole chunk in memory.
  return (end === 'first' ? kept.slice(0, MOST_LINES) : kept.slice(-MOST_LINES)).map((line) =>
    Buffer.from(line).toString(),
  );
}
