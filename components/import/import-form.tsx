import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { type ChangeEvent, type ReactNode, useState } from 'react';
import { Glyph } from '@/components/ui/glyph';
import { fetchJson } from '@/lib/client/fetch-json';
import { clusterPath, withQuery } from '@/lib/core/pages/links';
import { counted } from '@/lib/core/text/words';
import { isoTime } from '@/lib/core/time/time';
import type { ImportOffer } from '@/lib/features/import/offer';
import type { ImportBody } from '@/lib/features/import/schemas';
import { ImportPreview } from './import-preview';

interface Upload {
  /** A file goes as its bytes, since only the server can tell its encoding. */
  dump: Blob;
  takenAt?: string;
  preview: boolean;
}

async function send({ cluster, maxBytes }: ImportOffer, { dump, takenAt, preview }: Upload): Promise<ImportBody> {
  if (dump.size > maxBytes) {
    throw new Error(`That is larger than the limit of ${maxBytes / 2 ** 20} MiB. Use the output of the command above.`);
  }
  const url = withQuery(`/api/v1${clusterPath(cluster)}/import`, { preview: String(preview), takenAt });
  return fetchJson<ImportBody>(url, { method: 'POST', body: dump });
}

export function ImportForm({ offer }: { offer: ImportOffer }): ReactNode {
  const [text, setText] = useState('');
  // It outlasts a refused import, so that a mistyped time can be fixed.
  const [previewed, setPreviewed] = useState<{ dump: Blob; body: ImportBody } | null>(null);
  // The preview's buttons take the focus with them when they go.
  const [hasPreviewed, setHasPreviewed] = useState(false);
  const { mutate, reset, data, error, isPending } = useMutation({
    mutationFn: (upload: Upload) => send(offer, upload),
    networkMode: 'always',
    onSuccess: (body, { dump }) => {
      setPreviewed(body.imported ? null : { dump, body });
      setHasPreviewed(true);
      if (body.imported) setText('');
    },
  });
  const isUndone = offer.undone.some((id) => id === data?.importId);
  const chooseFile = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const file = target.files?.[0];
    if (file) mutate({ dump: file, takenAt: isoTime(file.lastModified / 1000), preview: true });
    target.value = '';
  };

  return (
    <>
      {previewed ? (
        <ImportPreview
          body={previewed.body}
          now={offer.now}
          busy={isPending}
          onImport={(takenAt) => mutate({ dump: previewed.dump, takenAt, preview: false })}
          onCancel={() => {
            setPreviewed(null);
            reset();
          }}
        />
      ) : (
        <>
          <textarea
            aria-label="The command's output"
            placeholder="Paste the output here"
            rows={4}
            autoFocus={hasPreviewed}
            spellCheck={false}
            value={text}
            onChange={({ target }) => setText(target.value)}
            className="w-full rounded-md border border-line-strong bg-card p-2.5 font-mono text-xs placeholder:text-muted"
          />
          <div className="flex flex-wrap items-center gap-2">
            <button
              type="button"
              disabled={!text.trim()}
              aria-disabled={isPending}
              onClick={() => isPending || mutate({ dump: new Blob([text]), preview: true })}
              className="control font-medium"
            >
              Preview
            </button>
            <label className="control relative cursor-pointer outline-link has-focus-visible:outline-2">
              Choose a file…
              <input type="file" onChange={chooseFile} className="sr-only" />
            </label>
            <span className="text-sm text-muted">Nothing is stored until you confirm.</span>
          </div>
        </>
      )}
      {error && (
        <p role="alert" className="rounded-md bg-warn-fill px-3 py-2 wrap-anywhere">
          <strong className="font-semibold">Nothing was imported.</strong> {error.message}
        </p>
      )}
      {data?.imported && (
        <p
          role="status"
          className={clsx('flex items-center gap-2 rounded-md px-3 py-2', isUndone ? 'bg-subtle' : 'bg-ok-fill')}
        >
          {isUndone ? (
            `Import ${data.importId} was undone.`
          ) : (
            <>
              <Glyph name="ok" /> Imported {counted(data.newEvents, 'new record')}.
            </>
          )}
        </p>
      )}
    </>
  );
}
