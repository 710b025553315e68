'use client';

import { ChevronDown } from 'lucide-react';
import type { FormEvent, ReactNode } from 'react';
import { useUrlState } from '@/lib/client/use-url-state';
import { Link } from './link';

const FIELD = 'control relative outline-link has-focus-visible:outline-2';

export function FilterBar({ children, end }: { children: ReactNode; end?: ReactNode }): ReactNode {
  return (
    <div data-shell="filters" className="flex flex-wrap items-center gap-2">
      {children}
      {end && <div className="flex flex-wrap items-center gap-2 sm:ml-auto">{end}</div>}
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

interface TextProps {
  name: string;
  label: string;
  placeholder?: string;
  /** In characters. */
  width?: number;
  /** How the URL's value is shown, and what was typed is put there; null refuses it. */
  codec?: { show: (value: string) => string; read: (typed: string) => string | null; hint: string };
}

/** Applies on Enter, or on leaving the field. */
export function TextFilter({ name, label, placeholder = 'Any', width = 9, codec }: TextProps): ReactNode {
  const url = useUrlState();
  const value = url.get(name);
  const shown = codec && value ? codec.show(value) : value;
  const apply = (input: HTMLInputElement): void => {
    const typed = input.value.trim();
    const next = codec && typed ? codec.read(typed) : typed;
    input.setCustomValidity(next === null ? (codec?.hint ?? '') : '');
    if (next !== null && typed !== shown) url.set({ [name]: next || null });
  };
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const input = event.currentTarget.elements[0] as HTMLInputElement;
    apply(input);
    input.reportValidity();
  };
  return (
    <form onSubmit={submit} noValidate className="contents">
      <label className={`${FIELD} has-invalid:border-warn has-invalid:bg-warn-fill`} data-active={value !== ''}>
        <span className="text-muted">{label}</span>
        <input
          // The field follows the URL without being made anew, which would lose the focus.
          ref={(input) => {
            if (input && input.dataset.shown !== shown) input.value = input.dataset.shown = shown;
          }}
          defaultValue={shown}
          placeholder={placeholder}
          title={codec?.hint}
          autoComplete="off"
          spellCheck={false}
          style={{ width: `${Math.max(width, shown.length)}ch` }}
          onBlur={(event) => apply(event.target)}
          className="pb-px font-medium outline-none placeholder:font-normal placeholder:text-muted"
        />
      </label>
    </form>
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
