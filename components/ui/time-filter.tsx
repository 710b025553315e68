'use client';

import type { ReactNode } from 'react';
import { isoTime, parseTime } from '@/lib/domain/time';
import { TextFilter } from './filters';

function normalized(text: string): string | null {
  const time = parseTime(text);
  return time === null ? null : isoTime(time);
}

// A text field, since the browser's own picker speaks local time and can't be pasted into from a log.
const codec = {
  show: (value: string) => normalized(value)?.replace('T', ' ').replace('Z', ' UTC') ?? value,
  read: normalized,
  hint: 'A date, or a date and time in UTC: 2026-08-21 21:30',
};

export function TimeFilter({ name, label, none }: { name: string; label: string; none: string }): ReactNode {
  return <TextFilter name={name} label={label} placeholder={none} width={16} codec={codec} />;
}
