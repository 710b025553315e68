import fc from 'fast-check';
import { marked, type Token } from 'marked';
import { expect, test } from 'vitest';
import { oneLine } from '@/lib/core/text/outside-text';
import { htmlOf } from './html';
import { markdownOf } from './markdown';
import type { OutlineBlock } from './outline';

const PIECES = [
  ...'\\`*_[]()<>|~&$!#+-=.:@"\' \n\ta1集🚀',
  ...['<b>', '</td>', '&amp;', '[a](b)', '![a](b)', '```', '---', '1. ', '@oncall', '#12', ':x:'],
  ...['https://example.com/a_b', 'www.example.com', 'dev-a@example.com', '__proto__'],
];
const awkward = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));
const visible = awkward.filter((text) => text.trim() !== '');
const check = (property) => fc.assert(property, { seed: 7, numRuns: 1500 });

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"' };
const textOf = (html: string) =>
  oneLine(
    html.replace(/<[^>]*>/g, ' ').replace(/&#?(\w+);/g, (_, name) => ENTITIES[name] ?? String.fromCharCode(name)),
  ).replaceAll(' ', '');
const tagsOf = (html: string) => [...html.matchAll(/<(\w+)/g)].map(([, tag]) => tag).filter((tag) => tag !== 'code');
const rendered = (report: OutlineBlock[]) => marked.parse(markdownOf(report), { async: false });

const everywhere = (text: string): OutlineBlock[] => [
  { heading: text, level: 2 },
  { paragraph: [text] },
  { list: [[text], [{ strong: text }, ' ', { code: text }]] },
  {
    columns: [text, 'b'],
    rows: [
      [[text], [{ href: 'https://example.com/', label: text }]],
      [[{ code: text }], []],
    ],
  },
];

test('any text stays text, wherever it stands, in Markdown and in HTML', () => {
  check(
    fc.property(visible, (text) => {
      const expected = textOf(htmlOf(everywhere('§'))).replaceAll('§', () => text.replace(/\s/g, ''));
      for (const html of [rendered(everywhere(text)), htmlOf(everywhere(text))]) {
        expect(tagsOf(html)).toEqual(tagsOf(htmlOf(everywhere('a'))));
        expect(textOf(html)).toBe(expected);
      }
    }),
  );
});

test('what GitHub would turn into a mention, a reference, a link or an emoji is set as code', () => {
  const subject = 'Ask @oncall about GH-7 (#1342), org/repo#3, :fire: and https://example.com at 21:36:05.';
  const spans: string[] = [];
  marked.walkTokens(marked.lexer(markdownOf([{ paragraph: [subject] }])), (token: Token) => {
    if (token.type === 'codespan') spans.push(token.text);
  });
  expect(spans).toEqual(['@oncall', 'GH-7', '#1342', 'org/repo#3', ':fire:', 'https://example.com']);
});

test('ordinary words are left as they are', () => {
  const words = "arc_runners on ci-prod (step 3 of 10) didn't finish: 2m52s.";
  expect(markdownOf([{ paragraph: [words] }])).toBe(`${words}\n`);
});

test('nothing in a code block ends it', () => {
  check(
    fc.property(visible, (code) => {
      expect(marked.lexer(markdownOf([{ code }])).filter(({ type }) => type !== 'space')).toMatchObject([
        { type: 'code' },
      ]);
      expect(textOf(htmlOf([{ code }]))).toBe(code.replace(/\s/g, ''));
    }),
  );
});

test('only a web address becomes a link, and it keeps all its characters', () => {
  const link = (href: string): OutlineBlock[] => [{ columns: ['a'], rows: [[[{ href, label: 'run' }]]] }];
  for (const html of [rendered, htmlOf]) {
    expect(html(link('javascript:alert(1)'))).not.toContain('<a');
    expect(html(link('https://example.com/a (b)|"c'))).toContain('href="https://example.com/a%20%28b%29%7C%22c"');
  }
});

test('a command is one piece of code', () => {
  expect(markdownOf([{ paragraph: [{ code: 'aws sso login' }] }])).toBe('`aws sso login`\n');
});
