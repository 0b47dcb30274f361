// The few ways in which a value stands before its name.
import type { Evidence, WrittenValue } from './candidate';
import { inSequence, matchAt, matchesAt, precededBy } from './patterns';
import type { Rule } from './rule';

interface RuleBefore extends Rule {
  /** What follows the name. */
  readonly after: RegExp;
  /** It looks back from the name's start. Its group is the value. */
  readonly before: RegExp;
  readonly evidence: Evidence;
}

const lookingBack = (...parts: RegExp[]): RegExp => inSequence([precededBy(...parts)], 'dy');

export const RULES_BEFORE: readonly RuleBefore[] = [
  {
    id: 'comment-after',
    reason: 'A short comment after a value can be its only name.',
    after: /[ \t]*(?:[\r\n]|$)/y,
    before: lookingBack(
      /(?:^|[\s"'=])([\w+/.~-]{16,500}={0,2})["']?[),;]{0,3}/,
      /[ \t]{1,40}(?:#|\/\/|--) ?/,
      /(?:[A-Za-z]{1,20} ){0,2}/,
    ),
    evidence: 'nearness',
    matches: [
      'client = Client("{{alnum32}}")  # API key',
      'const a = "{{hex32}}"; // prod token',
      '{{alnum32}} # secret',
    ],
    ignores: ['uses: acme/create@{{hex40}} # token', 'id = "{{hex32}}" # id of the token'],
  },
  {
    id: 'value-and-name',
    reason: 'A record may give the value first and the name after it.',
    after: /"/y,
    before: lookingBack(/"[vV]alue": ?"([^"\n]{1,4000})",/, /[^{}]{0,200}/, /"(?:[nN]ame|[kK]ey)": ?"/),
    evidence: 'syntax',
    matches: ['{"value": "{{alnum32}}", "type": "plain", "key": "MAILER_TOKEN"}'],
    ignores: ['[{"value": "{{hex32}}", "key": "BUILD"}, {"key": "MAILER_TOKEN"}]'],
  },
  {
    id: 'rejected-value',
    reason: 'An error quotes a value, and then says what it should have been.',
    after: /\.?["']?(?:[\r\n]|$)/y,
    before: lookingBack(/["'`]([\w+/=.~-]{16,500})["'`]/, / is (?:not a valid|an invalid) /, /(?:\w{1,20} ){0,2}/),
    evidence: 'nearness',
    matches: ["'{{alnum32}}' is not a valid API key"],
    ignores: ["'{{uuid}}' is not a valid token id", "'refresh_token_rotation' is not a valid secret"],
  },
];

/** For the name that stands from `start` to `end`. */
export function valuesBefore(text: string, start: number, end: number): { rule: RuleBefore; written: WrittenValue }[] {
  const values: { rule: RuleBefore; written: WrittenValue }[] = [];
  for (const rule of RULES_BEFORE) {
    const match = matchesAt(rule.after, text, end) ? matchAt(rule.before, text, start) : null;
    const from = match?.indices?.[1]?.[0];
    if (from !== undefined) values.push({ rule, written: { value: match?.[1] ?? '', start: from, isQuoted: true } });
  }
  return values;
}
