import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { DUMP_COMMAND } from '@/lib/core/audit-log/source';
import { parseDumps } from './parse-dump';

const parseDump = (text: string) => parseDumps(text).flat();

const clean = [
  { name: 'osdc-deploy-module-finish-arc', data: { commit: 'abc1234', branch: 'fix/"}```x', duration: '12' } },
  { name: 'osdc-deploy-module-history-arc', data: { entries: '{"event":"start"}\n{"event":"finish"}\n' } },
];
const labels = { 'app.kubernetes.io/managed-by': 'osdc-deploy-log' };
const item = ({ name, data }, metadata = {}) => ({
  apiVersion: 'v1',
  data,
  kind: 'ConfigMap',
  metadata: { labels, name, namespace: 'osdc-system', ...metadata },
});
const items = clean.map((configMap) => item(configMap));
const list = (items) => ({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });
const pretty = (value) => `${JSON.stringify(value, null, 4)}\n`;
const json = pretty(list(items));
const asYaml = (value) => stringify(value, { indentSeq: false, aliasDuplicateObjects: false });
const yaml = asYaml(list(items));
const prompt = `dev-a@laptop:~/{osdc}$ ${DUMP_COMMAND}\n`;

const wrappings = {
  'as it is': (text) => text,
  'with a byte-order mark and CRLF': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'between prompts': (text) => `${prompt}${text}dev-a@laptop:~$ `,
  'below a prompt in brackets': (text) => `[dev-a@laptop osdc]$ kubectl get cm\n${text}`,
  'below notices': (text) => `Updated context arn:aws:eks:r:1:cluster/a in config\nWarning: old client\n${text}`,
  'in a code fence': (text) => `Here it is:\n\n\`\`\`json\n${text}\`\`\`\nThanks!`,
  'in a fence with no line breaks': (text) => `\`\`\`${text.trim()}\`\`\``,
  indented: (text) => text.replace(/^/gm, '    '),
  'quoted in a mail': (text) => text.replace(/^/gm, '> '),
  'with spaces that do not break': (text) => text.replace(/^ +/gm, (indent) => '\u00a0'.repeat(indent.length)),
  'in colour': (text) => text.replaceAll('apiVersion', '\u001b[34;1mapiVersion\u001b[0m'),
};

it.each(Object.entries(wrappings))('reads JSON and YAML %s', (_, wrap) => {
  expect(parseDump(wrap(json))).toEqual(clean);
  expect(parseDump(wrap(yaml))).toEqual(clean);
});

it.each([
  ["the API's list", JSON.stringify({ kind: 'ConfigMapList', items: items.map((i) => ({ ...i, kind: undefined })) })],
  ['an array of items', pretty(items)],
  ['one ConfigMap after another', items.map(pretty).join('')],
  ['YAML documents', items.map(asYaml).join('---\n')],
  ["a plugin's log line above", `{"level":"warn"}\n${json}`],
  ['other namespaces', pretty(list([...items, item(clean[0], { namespace: 'default' })]))],
  ["another writer's", pretty(list([...items, item(clean[0], { labels: { [Object.keys(labels)[0]]: 'Helm' } })]))],
  ['items that are no ConfigMaps', pretty(list([null, 7, { kind: 'Pod', metadata: { name: 'p' } }, ...items]))],
])('reads %s', (_, text) => expect(parseDump(text)).toEqual(clean));

it('reads a single ConfigMap', () => {
  expect(parseDump(pretty(items[0]))).toEqual([clean[0]]);
  expect(parseDump(asYaml(items[0]))).toEqual([clean[0]]);
});

it.each([pretty(list([])), asYaml(list([])), '[]', '{"kind": "ConfigMapList", "items": null}'])(
  'refuses the empty list %j, which a denied kubectl prints too',
  (text) => {
    expect(() => parseDump(text)).toThrow(/is an empty list.*the permission/);
  },
);

it.each(['1234e56', '0012345', '2026-08-21T23:00:00Z', 'null'])('reads %s without its quotes as text', (text) => {
  expect(parseDump(yaml.replace('abc1234', text))[0].data.commit).toBe(text);
});

it.each([
  ['JSON', json],
  ['YAML', yaml],
])('never takes a part of a %s dump for the whole', (_, text) => {
  const lines = text.split('\n');
  const parts = [
    ...Array.from(text, (_, end) => text.slice(0, end)),
    ...lines.map((_, start) => lines.slice(start).join('\n')),
  ];
  for (const part of parts) {
    let result;
    try {
      result = parseDump(part);
    } catch (error) {
      expect(error.message).toContain(DUMP_COMMAND);
      continue;
    }
    expect(result, part).toEqual(clean);
  }
});

it.each([
  ['', /is empty/],
  [json.slice(0, 300), /cut off before its end/],
  [json.slice(json.indexOf('"data"')), /cut off/],
  [json.replace('"abc1234",', '"abc1234"'), /damaged at line \d+/],
  [`${prompt}NAME   DATA   AGE\nosdc-deploy-module-finish-arc   8   3d`, /kubectl's table/],
  ['Name:         osdc-deploy\nNamespace:    osdc-system', /kubectl describe/],
  [`${pretty(list([]))}Error from server (Forbidden): configmaps is forbidden`, /may not list ConfigMaps/],
  ['error: You must be logged in to the server (Unauthorized)', /error from kubectl/],
  [pretty({ kind: 'Status', code: 403, metadata: {} }), /error from the API server/],
  [pretty({ ...list(items), metadata: { continue: 'abc' } }), /first page/],
  [pretty(list([{ kind: 'Pod', metadata: { name: 'p' } }])), /holds no ConfigMaps/],
  [pretty(list([item(clean[0], { namespace: 'default' })])), /another namespace/],
  [JSON.stringify(list(Array(20_001).fill({}))), /more than 20000/],
  ['<html>Sign in</html>', /not kubectl's JSON or YAML/],
])('refuses a bad dump by its cause (%#)', (text, cause) => expect(() => parseDump(text)).toThrow(cause));

it('does not repeat a credential that was pasted by mistake', () => {
  for (const text of ['apiVersion: v1\nkind: Config\nusers: [{token: s3cret}]', '{"token": s3cret}']) {
    expect(() => parseDump(text)).toThrow(expect.objectContaining({ message: expect.not.stringContaining('s3cret') }));
  }
});
