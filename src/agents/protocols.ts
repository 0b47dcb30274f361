import { OFF_SWITCHES } from './adapters';

/** @deprecated Use OFF_SWITCHES. */
export const PROTOCOLS = [{ offSwitches: OFF_SWITCHES }];
