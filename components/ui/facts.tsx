import { Fragment, type ReactNode } from 'react';

/** Names and values. A fact with no value is left out. In a wide `@container` they stand side by side. */
export function Facts({ facts }: { facts: [name: ReactNode, value: ReactNode][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1.5 text-sm @5xl:grid-cols-[repeat(3,auto_minmax(0,1fr))]">
      {facts.map(
        ([name, value], n) =>
          value && (
            <Fragment key={n}>
              <dt className="text-muted">{name}</dt>
              <dd className="wrap-break-word">{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
