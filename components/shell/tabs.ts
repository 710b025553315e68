export interface Tab {
  label: string;
  /** The tab opens the first. With more than one, they stand in a row under it. */
  pages: [path: string, label: string][];
  /** Paths that begin so belong to it too. */
  under?: string[];
}

export const TABS: Tab[] = [
  { label: 'Matrix', pages: [['/', 'Matrix']], under: ['/versions', '/clusters/', '/modules/'] },
  { label: 'Failures', pages: [['/failures', 'Failures']] },
  {
    label: 'History',
    pages: [
      ['/timeline', 'Timeline'],
      ['/changes', 'What changed'],
      ['/blame', "A setting's history"],
      ['/incident', 'Incident report'],
    ],
    under: ['/runs/'],
  },
  {
    label: 'Promotion',
    pages: [
      ['/promotion', 'Ready to promote?'],
      ['/plan', 'Plan'],
      ['/compare', 'Compare'],
      ['/rollout', 'Rollout'],
    ],
    under: ['/commits'],
  },
  { label: 'Insights', pages: [['/insights', 'Insights']] },
];

export function tabOf(path: string): Tab | undefined {
  return TABS.find(
    ({ pages, under }) => pages.some(([own]) => own === path) || under?.some((start) => path.startsWith(start)),
  );
}
