import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Glyph } from '@/components/ui/glyph';
import { Message } from '@/components/ui/phrase-text';
import { useStream } from '@/lib/client/stream';
import type { ShellStatus } from '@/lib/core/pages/live';
import { formatUtc } from '@/lib/core/time/time';

const LINE = 'mx-auto flex max-w-[120rem] items-baseline gap-2 px-4 py-1.5 text-sm sm:px-7';

export function Notices({ status }: { status: ShellStatus }): ReactNode {
  return (
    <aside aria-label="Notices">
      {status.demo && (
        <div className="border-b bg-hover">
          <p className={LINE}>
            <strong className="rounded bg-ink px-1.5 text-xs/5 font-semibold text-card">Demo</strong>
            <span>
              A simulated fleet.{' '}
              <span className="text-muted max-sm:hidden">
                For your own, start with <code className="text-xs">--clusters clusters.yaml</code>.
              </span>
            </span>
          </p>
        </div>
      )}
      <div role="status">
        {status.warnings.map((warning) => (
          <div key={warning} className="border-b bg-warn-fill">
            <p className={LINE}>
              <Glyph name="stale" className="translate-y-0.5" />
              <span className="min-w-0 wrap-anywhere">
                <Message text={warning} />
              </span>
            </p>
          </div>
        ))}
      </div>
    </aside>
  );
}

/** It floats, so that nothing jumps, and stays in view, so that an old page never looks current. */
function Overlay({ title, late, children }: { title: string; late?: boolean; children: ReactNode }): ReactNode {
  return (
    <div
      role={late ? undefined : 'alert'}
      className={clsx(
        'pointer-events-none fixed inset-0 z-40 flex items-end justify-center bg-page/45 p-4',
        late && 'appears-late',
      )}
    >
      <p className="pointer-events-auto flex items-baseline gap-2 rounded-lg border border-warn bg-warn-fill px-4 py-2.5 shadow-lg">
        <Glyph name="stale" className="translate-y-0.5" />
        <span>
          <strong className="font-semibold">{title}</strong> {children}
        </span>
      </p>
    </div>
  );
}

export function ConnectionNotice(): ReactNode {
  const started = useStream((stream) => stream.started);
  const lostSince = useStream((stream) => stream.lostSince);
  const signedOut = useStream((stream) => stream.signedOut);
  const frozen = useStream((stream) => stream.frozen.at(0));
  if (!started) {
    return (
      <Overlay title="This page isn't live." late>
        Its scripts haven&apos;t loaded, so it stays as it was opened. Reload it.
      </Overlay>
    );
  }
  if (lostSince === null && !frozen) return null;
  const updated = `This page was last updated at ${formatUtc(Math.min(lostSince ?? Infinity, frozen?.since ?? Infinity))}.`;
  if (signedOut) {
    return (
      <Overlay title="Your session has ended.">
        {updated}{' '}
        <button type="button" className="link underline" onClick={() => location.reload()}>
          Sign in again
        </button>
      </Overlay>
    );
  }
  if (lostSince !== null) return <Overlay title="Lost the server.">{updated} Reconnecting…</Overlay>;
  return (
    <Overlay title="Can't refresh.">
      {frozen?.why} {updated} Trying again…
    </Overlay>
  );
}
