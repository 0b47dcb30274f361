/** One value of a file, whatever the file's format. */
export interface Setting {
  /** The keys that lead to it, outermost first. None for a value that stands alone on its line. */
  readonly keys: readonly string[];
  readonly value: string;
  /** Set where the file itself says whether the value is secret, as Terraform and Kubernetes do. */
  readonly isSensitive?: boolean;
}
