import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { FieldRemark } from '@/components/ui/field-remark';
import { TimeFilter } from '@/components/ui/time-filter';
import { fetchView } from '@/lib/client/fetch-json';
import { useUrlState } from '@/lib/client/use-url-state';
import { messageOf } from '@/lib/core/errors/errors';
import { isoTime } from '@/lib/core/time/time';
import type { TimeSteps } from '@/lib/features/shell/time-steps';

/** Steps from the end of one deploy to the end of the next. It stands in the header, where nothing moves it. */
export function TimeControl(): ReactNode {
  const url = useUrlState();
  const [remark, setRemark] = useState<string | null>(null);
  // Each press goes on from where the one before it led, however slow the link.
  const presses = useRef(Promise.resolve());
  const step = async (way: keyof TimeSteps): Promise<void> => {
    const here = location.pathname;
    const found = (await fetchView<TimeSteps>('steps', { at: url.latest('at') }))[way];
    if (location.pathname !== here) return;
    setRemark(found?.remark ?? `No ${way === 'next' ? 'later' : 'earlier'} deploy is on record.`);
    if (found) url.set({ at: isoTime(found.at) });
  };
  const button = (label: string, way: keyof TimeSteps, enabled: boolean, Icon: typeof ChevronLeft): ReactNode => (
    <button
      type="button"
      aria-label={label}
      aria-disabled={!enabled}
      title={label}
      onClick={() => {
        if (enabled)
          presses.current = presses.current.then(() => step(way)).catch((error) => setRemark(messageOf(error)));
      }}
      onBlur={() => setRemark(null)}
      className="control px-1.5"
    >
      <Icon size={16} aria-hidden />
    </button>
  );
  return (
    <div role="group" aria-label="Time" className="relative flex gap-1">
      {button('Previous deploy', 'previous', true, ChevronLeft)}
      <TimeFilter name="at" label="At" none="Now" />
      {button('Next deploy', 'next', url.get('at') !== '', ChevronRight)}
      <FieldRemark>{remark}</FieldRemark>
    </div>
  );
}
