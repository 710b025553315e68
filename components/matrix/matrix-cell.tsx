import type { ReactNode } from 'react';
import { Glyph, GLYPH_COLOURS } from '@/components/ui/glyph';
import { type CellNote, COUNT_WORDS } from '@/lib/core/display/cell-display';
import { plainText } from '@/lib/core/document/rich-text';
import { glyphOf, statusWord } from '@/lib/core/document/status-words';
import { keepingTime, modulePath, withQuery } from '@/lib/core/pages/links';
import type { MatrixCell } from '@/lib/features/matrix/view';

// These are plain anchors: a page holds a thousand, and the table routes their clicks.

type Of<Kind> = Extract<MatrixCell, { kind: Kind }>;

interface CellProps {
  cell: Of<'cell'>;
  cluster: string;
  module: string;
  /** The page's `at=`, if it shows the past. */
  at: string;
}

function Note({ note: { text, age, stressed, href }, at }: { note: CellNote; at: string }): ReactNode {
  const words = text.map((part, n) =>
    typeof part === 'object' && 'code' in part ? <code key={n}>{part.code}</code> : plainText([part]),
  );
  return (
    <div className={stressed ? 'cell-note cell-marks' : 'cell-note'}>
      {href ? <a href={keepingTime(href, at)}>{words}</a> : words} {age}
    </div>
  );
}

export function CellContent({ cell, cluster, module, at }: CellProps): ReactNode {
  const { tone, commit, sign, word, age, compareHref } = cell;
  const comparison = sign === '≈' ? 'same module as the baseline' : sign === '…' && 'git is comparing it';
  const spoken = [commit, word ?? 'completed', comparison, age && `${age} ago`];
  return (
    <>
      <a
        href={keepingTime(cell.href, at)}
        className="cell-line"
        aria-label={`${module} on ${cluster}: ${spoken.filter(Boolean).join(', ')}`}
      >
        <Glyph
          name={word === statusWord('overdue') ? glyphOf('overdue') : tone}
          className={tone === 'unknown' && commit ? 'invisible' : undefined}
        />
        {commit && <code>{commit}</code>}
        {sign !== '≠' && sign}
        {commit ? <small>{word ?? age}</small> : tone === 'never' && word}
      </a>
      {sign === '≠' && compareHref && (
        <a
          href={keepingTime(compareHref, at)}
          aria-label={`Another commit: compare with ${cell.baseline}`}
          className="cell-sign"
        >
          {sign}
        </a>
      )}
      {cell.mainNote && <Note note={cell.mainNote} at={at} />}
    </>
  );
}

/** One module across a folded environment: the worst first. */
export function SummaryContent(props: {
  cell: Of<'summary'>;
  environment: string;
  module: string;
  at: string;
}): ReactNode {
  const { cell, environment, module, at } = props;
  const words = cell.counts.map(({ tone, count }) => `${count} ${COUNT_WORDS[tone]}`).join(', ');
  return (
    <a
      href={keepingTime(withQuery(modulePath(module), { environment }), at)}
      className="cell-line flex-wrap gap-x-2.5! gap-y-0!"
      aria-label={`${module} in ${environment}: ${words}`}
      title={words}
    >
      {cell.counts.map(({ tone, count }) => (
        <span
          key={tone}
          className={`flex items-center gap-1 ${tone === 'ok' ? '' : `font-semibold ${GLYPH_COLOURS[tone]}`}`}
        >
          <Glyph name={tone} />
          {count}
        </span>
      ))}
    </a>
  );
}
