// Keys that only their private file gives away, and the hashes and ids that look just like them.
import { expect, test } from 'vitest';
import { fileSecrets } from '../../src/detect/file-secrets';
import { maskedFileSecrets } from '../../src/sources/masked-files';
import { exampleFiller } from '../support/rule-examples.mjs';

const fill = exampleFiller(1);
const secretsOf = (path, text, trust) => maskedFileSecrets(path, text, trust).map(({ value }) => value);

test.each([
  ['prod.tfvars', 'settings', 'region = "eu-west-3"\ndatadog = "{{hex32}}"\n'],
  ['config.local.js', 'unknown', 'export default { deployer: "0x{{hex64}}" };\n'],
  ['.toolrc', 'unknown', 'mirrors:\n  - https://example.com/get/ab-{{uuid}}/main\n'],
  ['node.toml', 'unknown', 'rpc = "https://example.com/v3/{{hex32}}"\n'],
  ['.toolrc', 'unknown', '{user,<<"shop">>}.\n{api_key,<<"{{hex32}}">>}.\n'],
])('%s holds a key', (path, contents, example) => {
  const { text, values } = fill(example);
  expect(secretsOf(path, text, { contents }).join(' ')).toContain(values[0]);
});

test.each([
  ['prod.tfvars', { contents: 'settings', isShared: true }, 'datadog = "{{hex32}}"\n'],
  ['prod.tfvars', { contents: 'settings' }, 'zone = "{{hex32}}"\nrelease = "{{hex40}}"\nimage_sha = "{{hex64}}"\n'],
  ['api.toml', { contents: 'unknown' }, 'url = "https://example.com/v4/zones/{{hex32}}/dns"\n'],
  ['Podfile.lock', { contents: 'unknown' }, 'PODS:\n  - A\nSPEC CHECKSUMS:\n  JSONWebToken: {{hex40}}\n'],
  ['assets.toml', { contents: 'unknown' }, [...'abcdefghi'].map((name) => `${name} = "{{hex32}}"\n`).join('')],
])('%s holds only hashes and ids', (path, trust, example) => {
  expect(secretsOf(path, fill(example).text, trust)).toEqual([]);
});

test.each(['DATABASE_URL=postgres://user:<password>@db/shop', 'DB=user:<password>@db', '# user:<password>@db:5432'])(
  'the template %s holds no secret',
  (line) => {
    expect(fileSecrets(line)).toEqual([]);
    expect(secretsOf('settings.ini', line, { contents: 'settings' })).toEqual([]);
  },
);
