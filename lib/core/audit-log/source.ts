import type { Seconds } from '@/lib/core/time/time';

export const AUDIT_NAMESPACE = 'osdc-system';
export const AUDIT_SELECTOR = 'app.kubernetes.io/managed-by=osdc-deploy-log';

/** What every source yields. The values are outside data until `readConfigMap` has read them. */
export interface ConfigMap {
  name: string;
  data: Record<string, unknown>;
  /** When it was last written, by the API server's clock. Only a live cluster tells. */
  storedAt?: Seconds;
}

export interface Trouble {
  access: 'unreachable' | 'unauthorized' | 'no-access';
  /** The cause and the fix, fit to show in a browser: never a credential. */
  reason: string;
}

/** Where a source reports on one cluster. Every call but `lost` also says "the view is current now". */
export interface SourceSink {
  /** A whole list, which replaces the view. */
  listed(configMaps: ConfigMap[]): void;
  changed(configMap: ConfigMap): void;
  deleted(name: string): void;
  /** Nothing changed, and the connection was shown to be alive. */
  confirmed(): void;
  /** `since` is for a source that knows the trouble to be older than this report. */
  lost(trouble: Trouble, since?: Seconds): void;
}

/** What makes a dump. */
export const DUMP_COMMAND = `kubectl get cm -n ${AUDIT_NAMESPACE} -l ${AUDIT_SELECTOR} -o json`;
