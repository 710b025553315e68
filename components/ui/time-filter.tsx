'use client';

import { type ReactNode, useEffect, useRef, useState } from 'react';
import { fetchView } from '@/lib/client/fetch-json';
import { useUrlState } from '@/lib/client/use-url-state';
import { messageOf } from '@/lib/core/errors/errors';
import { formatUtc, isoTime, parseTime } from '@/lib/core/time/time';
import type { TimeView } from '@/lib/features/shell/time-view';
import { FieldRemark } from './field-remark';
import { TextField } from './filters';

const HINT = 'A time as you have it: 2026-08-21 21:30, Aug 21 2:30 PM PDT, now-90m';
/** A remark may cover other controls, so only a refusal stays. */
const REMARK_MS = 10_000;

/** A range takes in a whole day, and a moment is the day's first. */
function shownAs(name: string, value: string): string {
  const time = parseTime(value);
  return time === null || (name !== 'at' && !value.includes(':')) ? value : formatUtc(time);
}

export function fetchTime(text: string): Promise<TimeView> {
  return fetchView<TimeView>('time', { text, zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
}

/** A text field, since the browser's own picker speaks local time and can't be pasted into from a log. */
export function TimeFilter({ name, label, none }: { name: string; label: string; none: string }): ReactNode {
  const url = useUrlState();
  const value = url.get(name);
  // What the server made of the last text, and the URL's value that this goes with.
  const [reading, setReading] = useState<(TimeView & { beside: string }) | null>(null);
  const [answers, setAnswers] = useState(0);
  const asked = useRef<string | null>(null);
  useEffect(() => () => void (asked.current = null), [url.path]);
  useEffect(() => {
    const timer = reading?.value ? setTimeout(() => setReading(null), REMARK_MS) : undefined;
    return () => clearTimeout(timer);
  }, [reading]);

  const apply = async (text: string): Promise<void> => {
    asked.current = text;
    setReading(null);
    if (!text || text.toLowerCase() === none.toLowerCase()) {
      setAnswers((count) => count + 1);
      return url.set({ [name]: null });
    }
    // ISO 8601 needn't wait for the server.
    const iso = parseTime(text);
    if (iso !== null) url.set({ [name]: text.includes(':') ? isoTime(iso) : text });
    const before = url.latest(name);
    const read = await fetchTime(text).catch((error): TimeView => ({
      value: null,
      remark: messageOf(error),
      own: null,
    }));
    if (asked.current !== text || url.latest(name) !== before) return;
    setReading({ ...read, beside: read.value ?? before });
    if (read.value === null) return;
    setAnswers((count) => count + 1);
    if (read.value !== before) url.set({ [name]: read.value });
  };

  const current = reading?.beside === value ? reading : null;
  const own = current?.own;
  const refused = current?.value === null;
  return (
    <TextField
      label={label}
      shown={shownAs(name, value)}
      revision={answers}
      onApply={(text) => void apply(text)}
      placeholder={none}
      width={23}
      invalid={refused}
      input={{ name, title: HINT }}
    >
      <FieldRemark refusal={refused}>
        {current?.remark && (
          <>
            {current.remark}{' '}
            {own && (
              <button
                type="button"
                className="link underline"
                onClick={({ currentTarget }) => {
                  // The button is about to go, and would take the focus with it.
                  currentTarget.form?.querySelector('input')?.focus();
                  url.set({ [name]: own.value });
                }}
              >
                I meant {own.label}
              </button>
            )}
          </>
        )}
      </FieldRemark>
    </TextField>
  );
}
