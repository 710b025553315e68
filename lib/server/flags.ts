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
  now?: string;
  publicUrl?: string;
}
