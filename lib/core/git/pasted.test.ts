import { expect, it } from 'vitest';
import { readPasted } from './pasted';

const FORGE = 'https://github.com/org/infra';
const RUN = 'prod_deploy_20260821T211502Z';
const each = (texts, read) => texts.map((text) => [text, read]);

it.each([
  ['1024', { pullRequest: { number: 1024, certain: false }, hash: '1024' }],
  ...each(
    [
      ...['#1024', 'PR 1024', 'pr #1024', 'PR1024', 'PR-1024', 'PR: 1024', 'pull request 1024', 'GH-1024', '(#1024)'],
      ...['#1024.', '\u200b#1024\u00a0\n', '“#1024”', 'refs/pull/1024/head', 'http://localhost:3000/commits/1024?at=x'],
      ...['Bump keda (#1024)', 'Revert "Bump keda (#1000)" (#1024)', '#1024 Bump keda', 'Bump keda #1024'],
      'Merge pull request #1024 from dev/fix',
    ],
    { pullRequest: { number: 1024, certain: true }, hash: null, repository: null },
  ),
  ...each(
    [
      ...[
        'org/infra#1024',
        `<${FORGE}/pull/1024/files#diff-1>`,
        'github.com/org/infra/pull/1024',
        `${FORGE}/issues/1024`,
      ],
      ...[`[the fix](${FORGE}/pull/1024)`, `<${FORGE}/pull/1024|#1024>`, `is ${FORGE}/pull/1024 out?`],
      'https://api.github.com/repos/org/infra/pulls/1024',
    ],
    { pullRequest: { number: 1024, certain: true }, hash: null, repository: 'org/infra' },
  ),
  ...each(
    [
      ...['ABC1234', '`abc1234`,', 'commit abc1234 (HEAD -> main)', '* abc1234 Bump keda (#1024)'],
      'keda\tcompleted\tprod\t2026-08-21 21:15:02 UTC\t3m17s\tdev\tabc1234 Bump keda (#1024)',
      ...[`${FORGE}/commit/abc1234/checks`, `${FORGE}/commit/abc1234.patch`, `${FORGE}/pull/7/commits/abc1234`],
      ...['github.com/o/r/blob/abc1234/x', `${FORGE}/compare/main...abc1234`, 'http://127.0.0.1:3000/commits/abc1234'],
    ],
    { hash: 'abc1234', pullRequest: null },
  ),
  ['1234567 Bump keda', { hash: '1234567' }],
  ...each(['abc1234^', 'abc1234~2', 'the defaced pool', 'keda took 1234567 ms'], { hash: null, pullRequest: null }),
  ...each(['@Dev2', 'https://github.com/dev2'], { text: 'dev2' }),
  ...each(
    ['origin/fix/arc', 'refs/heads/fix/arc', '`fix/arc`', `${FORGE}/tree/fix/arc`, `${FORGE}/commits/fix%2Farc/`],
    {
      text: 'fix/arc',
      hash: null,
    },
  ),
  [`${FORGE}/actions/runs/12345678901/attempts/2`, { ci: { id: 12345678901, certain: true }, repository: 'org/infra' }],
  [`${FORGE}/actions/runs/12345678901/job/555?pr=7`, { ci: { id: 555, certain: true }, pullRequest: null }],
  ['run 12345678901', { ci: { id: 12345678901, certain: true }, hash: null }],
  ['12345678901', { ci: { id: 12345678901, certain: false } }],
  [RUN, { runId: RUN }],
  [`http://localhost:3000/runs/${RUN}?at=2026-08-22`, { runId: RUN, ci: null }],
  ['100%', { text: '100%' }],
])('reads %j', (text, read) => expect(readPasted(text)).toMatchObject(read));
