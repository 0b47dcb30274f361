// A row of the tree view, as plain data.
import type { Subject } from '../../actions';

export interface Row extends Subject {
  /** For a row that has children, so that it stays open or closed while others come and go. */
  readonly id?: string;
  /** The side bar cuts long rows off, so what matters most comes first. */
  readonly label: string;
  readonly description?: string;
  readonly tooltip?: string;
  readonly icon?: string;
  /** Colours the icon. `danger` is for what is exposed now. */
  readonly tone?: 'warning' | 'danger';
  /** The commands to show on the row, without `serein.`. package.json matches on them. */
  readonly offers?: readonly string[];
  readonly children?: readonly Row[];
  readonly expanded?: boolean;
}
