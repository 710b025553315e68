import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Commit } from '@/components/ui/commit';
import { Link } from '@/components/ui/link';
import { AnyLink } from '@/components/ui/links';
import { Status } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import type { RichText, Span } from '@/lib/core/document/rich-text';
import { formatAge, isoTime, type Seconds } from '@/lib/core/time/time';

function linked(href: string | undefined, content: ReactNode, className: string): ReactNode {
  return href ? (
    <Link href={href} className={className}>
      {content}
    </Link>
  ) : (
    content
  );
}

interface Props {
  /** The page's moment. */
  now: Seconds;
  /** The look of a link: `link` where it stands alone, and `name` in running text. */
  linkClass?: string;
}

function SpanView({ span, now, linkClass = 'name' }: Props & { span: Span }): ReactNode {
  if (typeof span === 'string') return span;
  if ('label' in span) return <AnyLink link={span} className={linkClass} />;
  if ('strong' in span) return <strong className="font-semibold text-ink">{span.strong}</strong>;
  if ('muted' in span) return <span className="font-normal text-muted">{span.muted}</span>;
  if ('code' in span)
    return <code className="rounded bg-hover px-1 text-[0.92em] text-ink select-all">{span.code}</code>;
  if ('chip' in span)
    return <span className="rounded bg-diff-fill px-1.5 py-px text-xs font-normal text-diff">{span.chip}</span>;
  // A commit that is only mentioned comes without git's facts, and a button would break its sentence.
  if ('commit' in span) return <Commit commit={span.commit} info={span.info} copy={span.info !== undefined} />;
  if ('status' in span)
    return linked(span.href, <Status status={span.status} words={span.words} />, 'hover:*:underline');
  const { time, href, whole, age } = span;
  const toTheMinute = whole && age ? `${isoTime(time).slice(0, 16).replace('T', ' ')} UTC` : undefined;
  return (
    <span className="whitespace-nowrap">
      {linked(
        href,
        <Time at={time} now={whole ? undefined : now}>
          {toTheMinute}
        </Time>,
        'name',
      )}
      {age && <span className={clsx('text-muted', whole && 'max-sm:hidden')}> · {formatAge(time, now)} ago</span>}
    </span>
  );
}

export function RichTextView({ text, ...props }: Props & { text: RichText }): ReactNode {
  return text.map((span, n) => <SpanView key={n} span={span} {...props} />);
}
