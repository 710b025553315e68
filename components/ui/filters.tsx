'use client';

import { useQuery } from '@tanstack/react-query';
import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { fetchView } from '@/lib/client/fetch-json';
import { useUrlState } from '@/lib/client/use-url-state';
import { Link } from './link';

const FIELD = 'control relative outline-link has-focus-visible:outline-2';
const OFFERED = ['user', 'branch'];

export function FilterBar({ children, end }: { children: ReactNode; end?: ReactNode }): ReactNode {
  return (
    <div data-shell="filters" className="flex flex-wrap items-center gap-2">
      {children}
      {end && <div className="flex flex-wrap items-center gap-2 max-sm:contents sm:ml-auto">{end}</div>}
    </div>
  );
}

interface SelectProps {
  /** The URL parameter. */
  name: string;
  label: string;
  options: readonly (string | { value: string; label: string })[];
  /** What no value means. */
  none?: string;
}

/** The browser's own menu, under a control that is as wide as its value. */
export function SelectFilter({ name, label, options, none = 'All' }: SelectProps): ReactNode {
  const url = useUrlState();
  const value = url.get(name);
  const choices = [
    { value: '', label: none },
    ...options.map((o) => (typeof o === 'string' ? { value: o, label: o } : o)),
  ];
  const chosen = choices.find((choice) => choice.value === value) ?? { value, label: value };
  return (
    <span className={`${FIELD} max-w-full pr-1.5`} data-active={value !== ''}>
      <span className="text-muted">{label}</span>
      <span className="truncate font-medium">{chosen.label}</span>
      <ChevronDown size={13} aria-hidden className="shrink-0 text-muted print:hidden" />
      <select
        aria-label={label}
        value={value}
        onChange={(event) => url.set({ [name]: event.target.value || null })}
        className="absolute inset-0 w-full bg-card opacity-0"
      >
        {[...new Set([...choices, chosen])].map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        ))}
      </select>
    </span>
  );
}

export function ToggleFilter({ name, label }: { name: string; label: string }): ReactNode {
  const url = useUrlState();
  const on = url.get(name) === '1';
  return (
    <button type="button" aria-pressed={on} className="control" onClick={() => url.set({ [name]: on ? null : '1' })}>
      {on && <span aria-hidden>✓</span>}
      {label}
    </button>
  );
}

interface FieldProps {
  label: string;
  /** What the URL holds, as it is shown. */
  shown: string;
  /** On Enter, and on leaving the field. */
  onApply: (typed: string) => void;
  placeholder: string;
  /** In characters. */
  width: number;
  /** A new one puts `shown` back in place of what was typed. */
  revision?: number;
  invalid?: boolean;
  input?: ComponentProps<'input'>;
  children?: ReactNode;
}

export function TextField(props: FieldProps): ReactNode {
  const { label, shown, revision, onApply, placeholder, width, invalid, input, children } = props;
  // The field follows the URL, but not while someone is typing in it.
  const [draft, setDraft] = useState({ shown, revision, text: shown, applied: true });
  if (draft.applied && (draft.shown !== shown || draft.revision !== revision)) {
    setDraft({ shown, revision, text: shown, applied: true });
  }
  const apply = (): void => {
    if (!draft.applied) onApply(draft.text.trim());
    setDraft({ ...draft, shown, revision, applied: true });
  };
  return (
    <form
      className="relative flex max-w-full"
      onSubmit={(event) => {
        event.preventDefault();
        apply();
      }}
    >
      <label
        className={`${FIELD} min-w-0 shrink has-aria-invalid:border-warn! has-aria-invalid:bg-warn-fill!`}
        data-active={shown !== ''}
      >
        <span className="text-muted">{label}</span>
        <input
          value={draft.text}
          onChange={({ target }) => setDraft({ ...draft, text: target.value, applied: false })}
          onBlur={apply}
          placeholder={placeholder}
          aria-invalid={invalid}
          autoComplete="off"
          spellCheck={false}
          style={{ width: `${Math.max(width, shown.length)}ch` }}
          className="min-w-0 pb-px font-medium outline-none placeholder:font-normal placeholder:text-muted"
          {...input}
        />
      </label>
      {children}
    </form>
  );
}

interface TextProps {
  name: string;
  label: string;
  placeholder?: string;
  /** In characters. */
  width?: number;
}

/** A filter by user or branch offers the names that we know. */
export function TextFilter({ name, label, placeholder = 'Any', width = 9 }: TextProps): ReactNode {
  const [url, list] = [useUrlState(), useId()];
  const { data: names = [], refetch } = useQuery({
    queryKey: ['names', name],
    queryFn: () => fetchView<string[]>('names', { kind: name }),
    enabled: false,
  });
  return (
    <TextField
      label={label}
      shown={url.get(name)}
      onApply={(typed) => url.set({ [name]: typed || null })}
      placeholder={placeholder}
      width={width}
      input={{
        name,
        list: OFFERED.includes(name) ? list : undefined,
        onFocus: () => OFFERED.includes(name) && void refetch(),
      }}
    >
      <datalist id={list}>
        {names.map((one) => (
          <option key={one} value={one} />
        ))}
      </datalist>
    </TextField>
  );
}

/** Shown while any of the named filters is set. */
export function ClearFilters({ names }: { names: string[] }): ReactNode {
  const url = useUrlState();
  if (!names.some(url.get)) return null;
  const href = url.hrefWith(Object.fromEntries(names.map((name) => [name, null])));
  return (
    <Link href={href} scroll={false} className="link px-1 py-1 text-sm print:hidden">
      Clear filters
    </Link>
  );
}
