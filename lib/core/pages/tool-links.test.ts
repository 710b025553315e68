import { expect, test } from 'vitest';
import { toolAddress, toolSettings } from './tool-links';

const window = { from: 1_787_313_600, to: 1_787_317_200 };
const addressOf = (url: string, cluster = 'prod') =>
  new URL(toolAddress(toolSettings.links.parse([{ name: 'Graphs', url }])[0], cluster, window));

test('a cluster stays one value, whatever it is called', () => {
  const cluster = 'a&b=c #d/é?{{to}}$&';
  const { searchParams, pathname } = addressOf('https://g.example/{{cluster}}/x?c={{ cluster }}&t={{toMs}}', cluster);
  expect([...searchParams]).toEqual([
    ['c', cluster],
    ['t', '1787317200000'],
  ]);
  expect(pathname.split('/').map(decodeURIComponent)).toEqual(['', cluster, 'x']);
});

test("a query's own braces are kept", () => {
  const panes = '{"a":{"expr":"{cluster=`{{cluster}}`}","range":{"from":"{{fromMs}}","to":"{{to}}"}}}';
  expect(JSON.parse(addressOf(`https://g.example/explore?panes=${panes}`).searchParams.get('panes'))).toEqual({
    a: { expr: '{cluster=`prod`}', range: { from: '1787313600000', to: '2026-08-21T13:00:00Z' } },
  });
});

test.each([
  ['javascript:alert(1)', 'http:// or https://'],
  ['data:text/html,x', 'http:// or https://'],
  ['//g.example/d', 'http:// or https://'],
  ['g.example/d', 'http:// or https://'],
  ['https://g.example:port/d', 'http:// or https://'],
  ['https://me:secret@g.example/d', 'no login'],
  ['https://{{cluster}}.example/d', 'no placeholder in its host'],
  ['https://g.example/d?c={{Cluster}}', '{{cluster}}, {{from}}'],
  ['https://g.example/d?c={{constructor}}', '{{cluster}}, {{from}}'],
])('%s is refused', (url, fix) => {
  expect(toolSettings.links.safeParse([{ name: 'Graphs', url }]).error.issues[0].message).toContain(fix);
});
