'use client';

import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { fetchView } from '@/lib/client/fetch-json';
import { useUrlState } from '@/lib/client/use-url-state';
import { commitPath } from '@/lib/core/pages/links';
import { FieldRemark } from './field-remark';

interface Props {
  label: string;
  /** It is given the commit's name as an address holds it. */
  onRead: (name: string) => void;
  /** A cluster's name will do too. */
  orCluster?: boolean;
}

/** Takes a commit however it is pasted. What names none stays in the field, with the reason. */
export function CommitField({ label, onRead, orCluster }: Props): ReactNode {
  const [text, setText] = useState('');
  const { mutate, reset, error } = useMutation({
    mutationFn: () => fetchView<{ name: string }>('commit-name', { text, orCluster: orCluster ? '1' : '' }),
    networkMode: 'always',
  });
  return (
    <form
      className="relative print:hidden"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) mutate(undefined, { onSuccess: ({ name }) => onRead(name) });
      }}
    >
      <label className="control outline-link has-focus-visible:outline-2 has-aria-invalid:border-warn! has-aria-invalid:bg-warn-fill!">
        <span className="text-muted">{label}</span>
        <input
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            reset();
          }}
          placeholder="Commit or #PR"
          aria-invalid={error !== null}
          maxLength={2000}
          autoComplete="off"
          spellCheck={false}
          className="w-[14ch] font-medium outline-none placeholder:font-normal placeholder:text-muted"
        />
      </label>
      <FieldRemark refusal>{error?.message}</FieldRemark>
    </form>
  );
}

export function CommitFinder(): ReactNode {
  const url = useUrlState();
  return <CommitField label="Is my fix everywhere?" onRead={(name) => url.open(commitPath(name))} />;
}
