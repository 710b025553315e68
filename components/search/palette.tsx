import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { SearchIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { fetchJson } from '@/lib/client/fetch-json';
import { useUrlState } from '@/lib/client/use-url-state';
import { groupBy } from '@/lib/core/collections/lists';
import { withQuery } from '@/lib/core/pages/links';
import { parseTime } from '@/lib/core/time/time';
import type { SearchBody } from '@/lib/features/search/api';
import type { MatchKind } from '@/lib/features/search/match';
import clsx from 'clsx';

const HEADINGS: Record<MatchKind, string> = {
  run: 'Runs',
  cluster: 'Clusters',
  module: 'Modules',
  commit: 'Commits',
  user: 'Users',
  branch: 'Branches',
  version: 'Versions',
  setting: 'Settings',
};

type Found = SearchBody['results'][number];

const keyOf = ({ path, name }: Found): string => `${path} ${name}`;

interface Props {
  query: string;
  onQuery: (query: string) => void;
  onClose: () => void;
}

export function Palette({ query, onQuery, onClose }: Props): ReactNode {
  const [url, queryClient] = [useUrlState(), useQueryClient()];
  const dialog = useRef<HTMLDialogElement>(null);
  const [picked, setPicked] = useState({ query, key: '' });
  const request = {
    queryKey: ['search', query, url.get('at')],
    queryFn: () =>
      fetchJson<SearchBody>(
        withQuery('/api/v1/search', { q: query, at: parseTime(url.get('at')) === null ? null : url.get('at') }),
      ),
    retry: false,
  };
  const { data, error, isFetching } = useQuery({ ...request, placeholderData: keepPreviousData });
  const results = data?.results ?? [];
  const selected = results.find((result) => picked.query === query && keyOf(result) === picked.key) ?? results[0];

  useLayoutEffect(() => {
    dialog.current?.showModal();
    const input = dialog.current?.querySelector('input');
    input?.setSelectionRange(input.value.length, input.value.length);
  }, []);

  const open = (path: string | undefined): void => {
    if (!path) return;
    onClose();
    url.open(path);
  };
  /** The list on show may still be that of fewer letters. */
  const awaitResults = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !isFetching || event.nativeEvent.isComposing) return;
    event.preventDefault();
    queryClient.fetchQuery(request).then(
      (answer) => open(answer.results[0]?.path),
      // The list shows the error.
      () => undefined,
    );
  };

  return (
    <dialog
      ref={dialog}
      aria-label="Search"
      onClose={onClose}
      onClick={({ target, currentTarget }) => target === currentTarget && currentTarget.close()}
      className="card mx-auto mt-4 w-[min(42rem,100%-1.5rem)] max-w-none text-ink shadow-2xl backdrop:bg-[#0008] sm:mt-[12vh]"
    >
      <Command
        label="Search"
        shouldFilter={false}
        vimBindings={false}
        loop
        value={selected ? keyOf(selected) : ''}
        onValueChange={(key) => setPicked({ query, key })}
        onKeyDown={awaitResults}
      >
        <div className="flex items-center gap-2.5 border-b px-4">
          <SearchIcon size={16} aria-hidden className="text-muted" />
          <Command.Input
            value={query}
            onValueChange={onQuery}
            placeholder="A name, commit, pull request, version, setting or link"
            className="h-12 min-w-0 flex-1 text-lg outline-none placeholder:text-muted"
          />
        </div>
        <Command.List
          label="Results"
          hidden={!results.length}
          className="max-h-[min(28rem,60vh)] scroll-py-8 overflow-y-auto p-1.5"
        >
          {[...groupBy(results, ({ kind }) => kind)].map(([kind, group]) => (
            <Command.Group
              key={kind}
              value={kind}
              heading={<div className="px-2.5 pt-2 pb-1 text-xs font-semibold text-muted">{HEADINGS[kind]}</div>}
            >
              {group.map((result) => (
                <Result key={keyOf(result)} result={result} onSelect={() => open(result.path)} />
              ))}
            </Command.Group>
          ))}
        </Command.List>
        <p role="status" className={clsx('text-center wrap-anywhere text-muted', !results.length && 'px-4 py-8')}>
          {error && `The search failed. ${error.message}`}
          {data &&
            !results.length &&
            (data.remark ?? 'Nothing matches. Try part of a name or of a commit’s subject, or a hash.')}
        </p>
        <p className="border-t bg-subtle px-4 py-2 text-xs text-muted max-sm:hidden">
          ↑ ↓ to choose · Enter to open · Esc to close
        </p>
      </Command>
    </dialog>
  );
}

function Result({ result, onSelect }: { result: Found; onSelect: () => void }): ReactNode {
  const { kind, name, detail, lastDeployAt } = result;
  return (
    <Command.Item
      value={keyOf(result)}
      onSelect={onSelect}
      className="flex cursor-pointer items-baseline gap-3 rounded-md px-2.5 py-1.5 data-[selected=true]:bg-run-fill data-[selected=true]:shadow-[inset_2px_0_var(--color-link)]"
    >
      <span className={clsx('max-w-[70%] shrink-0 truncate font-medium', kind === 'commit' && 'font-mono')}>
        {name}
      </span>
      <span className="min-w-0 flex-1 truncate text-sm text-muted">{detail}</span>
      {lastDeployAt && (
        <time dateTime={lastDeployAt} className="shrink-0 text-xs text-muted max-sm:hidden">
          {kind === 'run' ? 'began' : 'last deploy'} {lastDeployAt.slice(0, 16).replace('T', ' ')} UTC
        </time>
      )}
    </Command.Item>
  );
}
