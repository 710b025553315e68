import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Table } from '@/components/ui/data-table';
import { FieldRemark } from '@/components/ui/field-remark';
import { Status } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import { fetchTime } from '@/components/ui/time-filter';
import { counted } from '@/lib/core/text/words';
import { formatUtc, isoTime, MINUTE, parseTime, type Seconds } from '@/lib/core/time/time';
import type { ImportBody } from '@/lib/features/import/schemas';

interface Props {
  body: ImportBody;
  now: Seconds;
  busy: boolean;
  onImport: (takenAt: string) => void;
  onCancel: () => void;
}

/** Throws why the dump can't have been made then. */
async function readTakenAt(text: string, body: ImportBody, now: Seconds): Promise<Seconds> {
  if (!text.trim()) throw new Error('Say when the dump was made.');
  const { value, remark, own } = await fetchTime(text);
  const time = parseTime(value ?? '');
  if (time === null) throw new Error(remark ?? 'That is no time.');
  // A page's moment can be put right at a glance, but this one is stored.
  if (own) throw new Error(`That names no zone. Add UTC, or write ${own.value} if you meant ${own.label}.`);
  if (time > now + 5 * MINUTE) throw new Error(`${formatUtc(time)} is in the future.`);
  const newest = Math.max(...body.modules.map(({ at }) => parseTime(at) ?? 0));
  if (time >= Math.min(newest, parseTime(body.takenAt) ?? 0)) return time;
  throw new Error(`${formatUtc(time)} is before its newest record, of ${formatUtc(newest)}.`);
}

export function ImportPreview({ body, now, busy, onImport, onCancel }: Props): ReactNode {
  const [takenAt, setTakenAt] = useState(formatUtc(parseTime(body.takenAt) ?? 0));
  const reading = useMutation({ mutationFn: () => readTakenAt(takenAt, body, now), networkMode: 'always' });
  const refusal = reading.error?.message ?? null;
  const isBusy = busy || reading.isPending;
  const confirm = (): void => {
    if (!isBusy) reading.mutate(undefined, { onSuccess: (time) => onImport(isoTime(time)) });
  };
  return (
    <>
      <p role="status" className="pt-1">
        <strong className="font-semibold">
          The dump holds {counted(body.events, 'record')} of {body.cluster}, {body.newEvents || 'none'} of them new.
        </strong>{' '}
        {body.outdated && 'Newer ones are already known, so it only adds to the history.'}
      </p>
      {body.problems.length > 0 && (
        <p className="rounded-md bg-warn-fill px-3 py-2 wrap-anywhere">
          <strong className="font-semibold">Left out:</strong> {body.problems.slice(0, 5).join('; ')}
          {body.problems.length > 5 ? '; …' : '.'}
        </p>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <div className="relative">
          <label className="control outline-link has-focus-visible:outline-2">
            <span className="text-muted">Dump made at</span>
            <input
              value={takenAt}
              disabled={body.outdated}
              spellCheck={false}
              aria-invalid={refusal !== null}
              onChange={({ target }) => {
                setTakenAt(target.value);
                reading.reset();
              }}
              className="w-[23ch] font-medium outline-none"
            />
          </label>
          <FieldRemark refusal>{refusal}</FieldRemark>
        </div>
        <button
          type="button"
          autoFocus
          disabled={!body.events}
          aria-disabled={isBusy}
          onClick={confirm}
          className="control border-link bg-link font-medium text-card hover:opacity-90"
        >
          Import
        </button>
        <button type="button" onClick={onCancel} className="control">
          Cancel
        </button>
        <span className="text-sm text-muted">The cluster is dated to that time. You can undo it.</span>
      </div>
      <div className="overflow-clip rounded-md border">
        <Table label="The newest record of each module" columns={['Module', 'Newest record', 'Commit', 'By', 'When']}>
          {body.modules.map(({ module, status, commit, user, at }) => (
            <tr key={module} className="whitespace-nowrap">
              <th scope="row">{module}</th>
              <td>{status === 'started' ? status : <Status status={status} />}</td>
              <td className="font-mono">{commit}</td>
              <td>{user}</td>
              <td>
                <Time at={parseTime(at) ?? 0} />
              </td>
            </tr>
          ))}
        </Table>
      </div>
    </>
  );
}
