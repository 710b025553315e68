import { useMutation, useQuery } from '@tanstack/react-query';
import { createContext, type FormEvent, type ReactNode, use, useId, useLayoutEffect, useRef, useState } from 'react';
import { fetchJson } from '@/lib/client/fetch-json';

const NAME_KEY = 'deploy-audit-name';
const FIELD = 'mt-1 block w-full rounded-md border border-line-strong bg-card px-2.5 py-1.5 placeholder:text-muted';

interface Props {
  title: string;
  /** One for each problem. */
  urls: string[];
}

async function send(urls: string[], by: string, note: string): Promise<void> {
  for (const path of urls) {
    const url = new URL(path, location.href);
    if (by) url.searchParams.set('by', by);
    await fetchJson(url.href, { method: 'POST', body: note });
  }
  if (by) localStorage.setItem(NAME_KEY, by);
}

function AcknowledgeDialog({ title, urls, onClose }: Props & { onClose: () => void }): ReactNode {
  const heading = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const [note, setNote] = useState('');
  const [by, setBy] = useState(() => localStorage.getItem(NAME_KEY) ?? '');
  const viewer = useQuery({ queryKey: ['viewer'], queryFn: () => fetchJson<{ name: string | null }>('/api/viewer') });
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => send(urls, by.trim(), note),
    networkMode: 'always',
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (!isPending) mutate(undefined, { onSuccess: () => dialog.current?.close() });
  };
  return (
    <dialog
      ref={dialog}
      aria-labelledby={heading}
      onClose={onClose}
      className="card m-auto w-[min(28rem,calc(100vw-2rem))] p-4 text-sm text-ink shadow-lg border-line-strong backdrop:bg-black/65"
    >
      <form onSubmit={submit} className="flex flex-col gap-3">
        <h2 id={heading} className="text-base font-semibold wrap-break-word">
          Acknowledge: {title}
        </h2>
        <p className="text-muted">
          It leaves the headline for everyone, until something new happens there. Nothing changes in the cluster.
        </p>
        <label>
          Note
          <input
            value={note}
            onChange={({ target }) => setNote(target.value)}
            maxLength={500}
            placeholder="Why it can wait"
            className={FIELD}
          />
        </label>
        {!viewer.data?.name && (
          <label>
            Your name
            <input
              value={by}
              onChange={({ target }) => setBy(target.value)}
              maxLength={60}
              required
              className={FIELD}
            />
          </label>
        )}
        {error && (
          <p role="alert" className="rounded-md bg-warn-fill px-3 py-2 wrap-anywhere">
            {error.message}
          </p>
        )}
        <div className="flex items-center justify-end gap-2">
          {viewer.data?.name && <span className="mr-auto truncate text-muted">As {viewer.data.name}</span>}
          <button type="button" className="control" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" aria-disabled={isPending} className="control font-medium">
            Acknowledge
          </button>
        </div>
      </form>
    </dialog>
  );
}

const OpenDialog = createContext<(problem: Props) => void>(() => undefined);

/** The dialog belongs to no card, since a card may move, fold away or go while its note is typed. */
export function Acknowledging({ children }: { children: ReactNode }): ReactNode {
  const [problem, setProblem] = useState<Props | null>(null);
  const close = (): void => {
    setProblem(null);
    // The browser gives the focus back to the button, if that is still there.
    if (!document.activeElement?.matches('main *:not(dialog *)'))
      document.querySelector('main')?.focus({ preventScroll: true });
  };
  return (
    <OpenDialog value={setProblem}>
      {children}
      {problem && <AcknowledgeDialog {...problem} onClose={close} />}
    </OpenDialog>
  );
}

export function AcknowledgeButton({ className, ...problem }: Props & { className: string }): ReactNode {
  const open = use(OpenDialog);
  if (!problem.urls.length) return null;
  return (
    <button
      type="button"
      aria-label={`Acknowledge: ${problem.title}`}
      onClick={() => open(problem)}
      className={className}
    >
      Acknowledge…
    </button>
  );
}
