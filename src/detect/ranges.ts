/** A part of a text. `end` is the offset after its last character. */
export interface Range {
  readonly start: number;
  readonly end: number;
}
