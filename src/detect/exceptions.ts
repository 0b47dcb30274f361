// Values that look just like a key, and that their name or their surroundings explain.
import type { Candidate } from './candidate';
import { isCommitHash, isUuid } from './look-alikes';
import type { Rule } from './rule';
import { namesDigests } from './variable-names';

interface Exception extends Rule {
  readonly holdsFor: (candidate: Candidate, text: string) => boolean;
}

const textAround = (text: string, at: number, before: number, after = 0): string =>
  text.slice(Math.max(0, at - before), at + after);

/** What a tool puts before a line: its number, or a diff's sign. */
const LINE_PREFIX = /^\s*\d+[\t→]|^[+-](?= )/;
const LONGEST_SECTION = 8000;

/** The nearest line above that is indented less. */
function headingAbove(text: string, at: number): string {
  const lines = textAround(text, at, LONGEST_SECTION).split('\n');
  const indentOf = (line: string): number => line.replace(LINE_PREFIX, ' ').search(/\S/);
  const indent = indentOf(lines.pop() ?? '');
  return lines.findLast((line) => indentOf(line) >= 0 && indentOf(line) < indent) ?? '';
}

const PASSWORD_SETTING = /passw\w*=\S+/gi;
const DIGEST_COLUMN = /\b(?:DIGEST|CHECKSUM|HASH|SHA256)\b/;
/** `FirebaseAuth`, `SwiftJWT`. */
const NAME_OF_PACKAGE = /^[A-Z]\w*[a-z](?:Auth|JWT)/;
/** In base64 or in hex. */
const SHA256_DIGEST = /^(?:sha256\/{1,2})?[A-Za-z\d+/]{43}=$|^[\da-f]{64}$/i;
/** A tool that has made a token says so right before it. */
const JUST_MADE = /(?:[gG]enerated|[cC]reated)(?: \w+)?:? $/;
/** A tool that has changed one names it by its id. */
const JUST_CHANGED = /(?:deleted|removed|revoked|updated) [\w ]+ $/i;

/** Here `matches` are the texts that the exception leaves alone, and `ignores` are masked in spite of it. */
export const EXCEPTIONS: readonly Exception[] = [
  {
    id: 'firebase-key',
    reason: "Google gives one shape to a server's keys and to Firebase's, which ships to browsers and apps.",
    holdsFor: ({ value, start }, text) =>
      value.startsWith('AIza') &&
      /firebase|authDomain|current_key|GCM_SENDER_ID/i.test(textAround(text, start, 300, 300)),
    matches: ['{ apiKey: "AIza{{alnum35}}", authDomain: "shop.example.com" }'],
    ignores: ['genai.configure(api_key="AIza{{alnum35}}")'],
  },
  {
    id: 'listed-digest',
    reason: 'A listing of secrets or packages may show a digest beside each name.',
    holdsFor: ({ value, start, rule, label }, text) => {
      if (rule !== 'row') return isCommitHash(value) && NAME_OF_PACKAGE.test(label);
      return /^[\da-f]+$/.test(value) && DIGEST_COLUMN.test(textAround(text, start, 4000));
    },
    matches: ['NAME        DIGEST\nAPI_TOKEN   {{hex16}}', '  FirebaseAuth: {{hex40}}'],
    ignores: ['NAME        VALUE\nAPI_TOKEN   {{hex32}}', 'GITHUB_AUTH: {{hex40}}'],
  },
  {
    id: 'section-of-digests',
    reason: 'Under a heading of checksums, each name is that of a package or a file, whatever it ends in.',
    holdsFor: ({ value, start }, text) => /^[\da-f]{32,128}$/.test(value) && namesDigests(headingAbove(text, start)),
    matches: [
      'SPEC CHECKSUMS:\n  Alamofire: {{hex40}}\n  JSONWebToken: {{hex40}}',
      '"fileHashes": {\n  "reset-password": "{{hex64}}"\n}',
    ],
    ignores: ['checksums:\n  app: none\napi:\n  token: {{hex40}}', 'hash:\n  secret: {{hex64}}'],
  },
  {
    id: 'id-in-prose',
    reason: 'In a sentence about a token, a commit or a UUID is more often something else.',
    holdsFor: ({ value, start, rule, label }, text) => {
      // A variable's name is no word of a sentence.
      if (rule === 'next-word' && /^[A-Z\d]+_\w+$/.test(label)) return false;
      const before = textAround(text, start, 40);
      if (isUuid(value)) return rule === 'sentence' || (rule === 'next-word' && JUST_CHANGED.test(before));
      return isCommitHash(value) && ['sentence', 'next-word', 'line-below'].includes(rule) && !JUST_MADE.test(before);
    },
    matches: ['Deleted secret {{uuid}}', 'Rotate the token {{hex40}}', 'Token issued for shop: {{uuid}}'],
    ignores: [
      'token: {{hex40}}',
      'set-env CI_TOKEN {{hex40}}',
      'Generated token {{hex40}} for alice',
      'The token was created: {{hex40}}',
      'Token issued for shop: {{alnum32}}',
    ],
  },
  {
    id: 'name-as-password',
    reason: 'A development setup often takes the name of its service, user or database as the password.',
    holdsFor: ({ value, start, rule }, text) =>
      rule === 'literal-password' &&
      /^[a-z]+$/.test(value) &&
      textAround(text, start, 500, 500).replace(PASSWORD_SETTING, '').includes(value),
    matches: ['- MYSQL_USER=nextcloud\n- MYSQL_PASSWORD=nextcloud\n'],
    ignores: ['MYSQL_USER=nextcloud MYSQL_PASSWORD={{lower12}}'],
  },
  {
    id: 'record-key',
    reason: 'Under a key of no known kind, a UUID is an id. So is a digest that each row of a result has.',
    holdsFor: ({ value, role, label, start }, text) => {
      if (role !== 'some-key' || !/[a-z]/.test(label)) return false;
      const isInEachRow = (): boolean => textAround(text, start, 400, 400).split(`"${label}"`).length > 2;
      return isUuid(value) || (/^[\da-f]{32}$/.test(value) && isInEachRow());
    },
    matches: ['{"orderKey": "{{uuid}}"}', '[{"order_key": "{{hex32}}"}, {"order_key": "{{hex32}}"}]'],
    ignores: ['MAILER_KEY={{uuid}}', '{"apiKey": "{{uuid}}"}', '{"mailer_key": "{{hex32}}"}'],
  },
  {
    id: 'request-token',
    reason: "AWS's ClientToken makes a request safe to repeat, and Laravel puts _token in every form.",
    holdsFor: ({ value, label }) => label === '_token' || (label === 'ClientToken' && isUuid(value)),
    matches: ['"ClientToken": "{{uuid}}"', '<input name="_token" value="{{alnum40}}">'],
    ignores: ['"client_token": "{{uuid}}"'],
  },
  {
    id: 'gpg-key-id',
    reason: 'Git names the key that signs commits by its fingerprint.',
    holdsFor: ({ value, label }) =>
      /signing_?[kK]ey$|GPG/.test(label) && /^(?:0x)?(?:[\dA-F]{16}|[\dA-F]{40})!?$/i.test(value),
    matches: ['signingkey = 7C2E91B04F6AD358'],
    ignores: ['SIGNING_KEY={{hex64}}'],
  },
  {
    id: 'certificate-pin',
    reason: 'A PIN is short. Under that name, a digest is what an app pins a certificate to, and is public.',
    holdsFor: ({ value, label }) => /pins?$/i.test(label) && SHA256_DIGEST.test(value),
    matches: ['<pin digest="SHA-256">{{alnum43}}=</pin>', 'certPin: "sha256/{{alnum43}}="', 'tls_pin = {{hex64}}'],
    ignores: ['hsm_pin = "{{chosen}}"', 'TOKEN_PIN={{alnum20}}'],
  },
  {
    id: 'test-result',
    reason: 'Test runners write PASS before the name of a test, and in prose, pass and pin are verbs.',
    holdsFor: ({ label, evidence, start }, text) =>
      (label === 'PASS' && !textAround(text, start, 4).includes('=')) ||
      (/^(?:pass|pin)$/i.test(label) && evidence === 'nearness'),
    matches: ['--- PASS: TestIssue4821 (0.00s)', '[PASS] Ubuntu2204'],
    ignores: ['PASS={{chosen}}', 'pass: {{chosen}}'],
  },
];
