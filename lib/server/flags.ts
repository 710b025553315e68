/** The flags that say what to read, as typed. */
export interface SourceFlags {
  clusters?: string[];
  kubeconfig?: string;
  allContexts?: boolean;
  dumps?: string;
  demo?: boolean;
  demoSize?: number;
  data?: string;
  repo?: string;
  /** `OWNER/NAME`, or true for the one that the settings or the clone name. False overrides the settings. */
  github?: string | boolean;
  /** Diagnosis also reads Helm's release records, whatever the settings say. */
  helm?: boolean;
  now?: string;
  publicUrl?: string;
}
