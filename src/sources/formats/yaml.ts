// YAML, read by js-yaml: it starts three times faster than the `yaml` package, and reads eight times faster.
import { once } from '../../core/text';
import { attempt } from '../../platform/files';

const NODE_KINDS = ['scalar', 'sequence', 'mapping'] as const;

/** Loaded on first use, since many runs meet no YAML. */
const yamlReader = once(() => {
  const { FAILSAFE_SCHEMA, loadAll, Type, types } = require('js-yaml') as typeof import('js-yaml');
  // A type with an empty prefix takes every tag, such as `!vault` and `!Ref`, and leaves its value as it is.
  const anyTag = NODE_KINDS.map((kind) => new Type('', { kind, multi: true }));
  const schema = FAILSAFE_SCHEMA.extend({ implicit: [types.merge], explicit: anyTag });
  // `json` lets a key stand twice.
  return (text: string): unknown[] => loadAll(text, null, { schema, json: true });
});

/** The documents of a text, with every scalar as it is written. Undefined where it does not parse. */
export const parseYaml = (text: string): unknown[] | undefined => attempt(() => yamlReader()(text));
