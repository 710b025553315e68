import { expect, test } from 'vitest';
import { inRanges, isLoopback, isRange, parsePublicUrl } from './addresses';

test.each(['localhost', 'localhost.', 'audit.localhost', '127.0.0.1', '127.8.9.1', '::1', '[::1]', '::ffff:127.0.0.1'])(
  '%s is loopback',
  (host) => expect(isLoopback(host)).toBe(true),
);

test.each(['', '0.0.0.0', '::', '10.0.0.1', 'notlocalhost', 'localhost.example.org', '127.0.0.1.example.org'])(
  '"%s" is not loopback',
  (host) => expect(isLoopback(host)).toBe(false),
);

test('ranges hold their addresses, in either form', () => {
  const holds = inRanges(['10.0.4.0/24', '192.0.2.7', 'fd00::/8']);
  const inside = ['10.0.4.9', '::ffff:10.0.4.9', '192.0.2.7', 'fd00::1'];
  expect([...inside, '10.0.5.9', '192.0.2.8', 'fe80::1', ''].filter(holds)).toEqual(inside);
});

test.each(['10.0.0.0/33', '10.0.0.0/', '10.0.0', 'proxy.example.org', '::/129'])('%s is no range', (text) => {
  expect(isRange(text)).toBe(false);
});

test.each([
  ['https://Deploys.example.org/', 'https://deploys.example.org'],
  ['http://deploys.example.org:8080', 'http://deploys.example.org:8080'],
  ['deploys.example.org', null],
  ['deploys.example.org:443', null],
  ['https://example.org/deploys', null],
  ['https://user:password@example.org', null],
])('the public URL %s reads as %s', (text, url) => {
  expect(parsePublicUrl(text)).toBe(url);
});
