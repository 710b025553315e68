import type { Route } from '@/lib/core/api/route';
import type { Feature, FleetStore, Site, Warnings } from '@/lib/core/feature/feature';
import type { FindingRule } from '@/lib/core/fleet/finding-rule';
import { FleetVersions } from '@/lib/core/versions/fleet-versions';
import type { Acknowledgements } from '@/lib/features/acknowledge/acknowledgements';
import { acknowledgeFeature } from '@/lib/features/acknowledge/feature';
import { acknowledgedSection } from '@/lib/features/acknowledge/run-section';
import { alertsFeature } from '@/lib/features/alerts/feature';
import { blameRoute } from '@/lib/features/blame/api';
import { knownSettings } from '@/lib/features/blame/blame';
import { blamePage } from '@/lib/features/blame/page';
import { changesRoute } from '@/lib/features/changes/api';
import { changesPage } from '@/lib/features/changes/page';
import { CI_RULES } from '@/lib/features/ci/findings';
import { jobReason } from '@/lib/features/ci/job-reason';
import { jobSection } from '@/lib/features/ci/job-section';
import { clusterPage } from '@/lib/features/cluster/page';
import { commandsFeature } from '@/lib/features/commands/feature';
import { commitFeature } from '@/lib/features/commit/api';
import { arrivalPage } from '@/lib/features/commit/arrival';
import { traceHeadline } from '@/lib/features/commit/commit-trace';
import { commitPage } from '@/lib/features/commit/page';
import { traceCommit } from '@/lib/features/commit/trace-commit';
import { compareFeature } from '@/lib/features/compare/api';
import { comparePage } from '@/lib/features/compare/page';
import { diagnosisFeature } from '@/lib/features/diagnosis/feature';
import { doctorFeature } from '@/lib/features/doctor/cli';
import { failuresPage } from '@/lib/features/failures/page';
import { importFeature, importSection } from '@/lib/features/import/feature';
import { incidentPage } from '@/lib/features/incident/page';
import { insightsFeature } from '@/lib/features/insights/api';
import { insightsPage } from '@/lib/features/insights/page';
import { liveStateFeature } from '@/lib/features/live-state/feature';
import { liveStateRules } from '@/lib/features/live-state/findings';
import { matrixFeature } from '@/lib/features/matrix/feature';
import { matrixExcerpt, matrixPage } from '@/lib/features/matrix/page';
import { metricsFeature } from '@/lib/features/metrics/feature';
import { modulePage } from '@/lib/features/module/page';
import { openApiFeature } from '@/lib/features/openapi/document';
import { willOverwriteRule } from '@/lib/features/overwrite/will-overwrite';
import { pagesFeature } from '@/lib/features/pages/feature';
import { planFeature } from '@/lib/features/plan/api';
import { planPages, undoSection } from '@/lib/features/plan/page';
import { retractionFeature } from '@/lib/features/retraction/feature';
import { rolloutFeature } from '@/lib/features/rollout/api';
import { rolloutPage } from '@/lib/features/rollout/page';
import { runRoute } from '@/lib/features/run/api';
import { runPage } from '@/lib/features/run/page';
import { searchFeature } from '@/lib/features/search/api';
import { search } from '@/lib/features/search/search';
import { shellFeature } from '@/lib/features/shell/feature';
import { timelineFeature } from '@/lib/features/timeline/api';
import { exceptionsSection } from '@/lib/features/timeline/exceptions-section';
import { timelinePage } from '@/lib/features/timeline/page';
import { versionsFeature } from '@/lib/features/versions/api';
import { versionsPage } from '@/lib/features/versions/page';
import { versionSkewRule } from '@/lib/features/versions/skew';
import type { Configuration } from './config/configuration';
import type { Settings } from './config/settings';
import type { Sources } from './sources';

interface Services {
  sources: Sources;
  store: FleetStore;
  acknowledgements: Acknowledgements;
  warnings: Warnings;
  site: Site;
  serving: boolean;
  onDemand?: boolean;
  helm?: boolean;
}

function versionsOf(sources: Sources): FleetVersions {
  const { repository, journal } = sources;
  return new FleetVersions({
    repository,
    components: () => sources.configuration.settings.versions,
    running: ({ spec }, { asOf, past }) => journal.summaryAt(spec, past ? asOf : null)?.versions ?? null,
  });
}

export type Features = ReturnType<typeof openFeatures>;

/** The one list of features, and the one place where each is handed what it needs. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the list is its own type
export function openFeatures({ sources, store, acknowledgements, warnings, site, serving, onDemand, helm }: Services) {
  const { repository, archive, access, workloads, collector } = sources;
  const settings = (): Settings => sources.configuration.settings;
  const tools = (): Settings['links'] => settings().links;
  const valueFor: Configuration['valueFor'] = (id, key) => sources.configuration.valueFor(id, key);
  const { revisions } = collector;
  const corrections = archive?.corrections ?? null;
  const fleet = { store, repository };
  const versions = versionsOf(sources);

  const { liveState: source, journal } = sources;
  const liveState = liveStateFeature({ store, warnings, source, journal, settings, valueFor, serving });
  const alerts = alertsFeature({ ...fleet, warnings, site, settings, revisions, archive: serving ? archive : null });
  const diagnosing = (): Settings =>
    helm ? { ...settings(), diagnosis: { ...settings().diagnosis, helm } } : settings();
  const diagnosis = diagnosisFeature({ ...fleet, access, workloads, archive, settings: diagnosing, valueFor, serving });
  const retraction = retractionFeature({ store, corrections, revisions, settings });
  const matrix = { ...fleet, versions, warnings, site, settings };
  const importing = { store, access, collector, corrections, settings, refusal: sources.importRefusal };

  const pages = pagesFeature({ ...fleet, site }, [
    matrixPage(matrix),
    versionsPage(matrix),
    timelinePage(repository),
    rolloutPage(repository, settings),
    insightsPage(store),
    failuresPage(repository),
    clusterPage({
      ...fleet,
      versions,
      access,
      parts: [(known, moment) => importSection(importing, known, moment), retraction.sections],
    }),
    modulePage({ ...fleet, versions }),
    commitPage(repository),
    comparePage({ ...fleet, versions, settings }),
    ...planPages({ ...fleet, settings }),
    runPage({
      repository,
      tools,
      notice: acknowledgedSection,
      jobReason,
      diagnosis: diagnosis.ofRun,
      details: [jobSection, exceptionsSection, ({ run, moment }) => undoSection({ ...fleet, settings }, run, moment)],
    }),
    diagnosis.page,
    changesPage(fleet),
    blamePage(repository),
    incidentPage({
      ...fleet,
      tools,
      keptDiagnosis: diagnosis.keptFor,
      matrixAt: (at, scope) => matrixExcerpt(matrix, at, scope),
    }),
  ]);

  const features = {
    pages,
    matrix: matrixFeature(matrix),
    versions: versionsFeature(matrix),
    timeline: timelineFeature(fleet),
    run: { routes: [runRoute(fleet)] },
    compare: compareFeature({ ...fleet, versions, settings }),
    commit: commitFeature(fleet),
    promotion: planFeature({ ...fleet, settings }),
    rollout: rolloutFeature(fleet),
    insights: insightsFeature(store),
    changes: { routes: [changesRoute(fleet)] },
    blame: { routes: [blameRoute(fleet)] },
    search: searchFeature({
      ...fleet,
      versions,
      settings: (fits) => knownSettings(repository, fits),
      headlineOf: (moment, commit) => traceHeadline(traceCommit(repository, moment, commit)).headline,
    }),
    diagnosis,
    liveState,
    import: importFeature(importing),
    retraction,
    doctor: doctorFeature({ store, access, warnings, ci: sources.ci, checkLiveState: liveState.check }),
    acknowledge: acknowledgeFeature({ store, acknowledgements }),
    alerts,
    metrics: metricsFeature({ store, warnings, site, waitingAlerts: alerts.waiting }),
    shell: shellFeature({ store, warnings, site }),
  };

  const commands = commandsFeature({
    ...fleet,
    warnings,
    pages: [...pages.all, arrivalPage(repository)],
    routes: routesOf(features),
    show: pages.forCommand,
    found: (text) =>
      search({ ...fleet, versions, settings: () => [], headlineOf: () => '' }, store.moment(), text).results.map(
        ({ path }) => path,
      ),
    once: onDemand ? { readClusters: (ids) => sources.read(ids), readWorkloads: () => liveState.readOnce() } : null,
  });
  return { ...features, commands, openapi: openApiFeature({ routes: routesOf({ ...features, commands }) }) };
}

/** What the features find beyond one cluster's log. Each moment of the store includes it. */
export function findingRules(sources: Sources): FindingRule[] {
  return [
    willOverwriteRule(sources.repository),
    versionSkewRule(versionsOf(sources)),
    ...liveStateRules(sources.journal),
    ...CI_RULES,
  ];
}

export function routesOf(features: Record<string, Feature>): Route[] {
  return Object.values(features).flatMap(({ routes }) => routes ?? []);
}
