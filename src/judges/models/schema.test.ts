import { expect, it } from 'vitest';
import { TASK_KINDS } from '../../tasks/kinds.js';
import { plainSchema } from '../../tasks/schema.js';
import type { JsonSchema } from './model.js';
import { ANTHROPIC_STRICT, adaptSchema, OPENAI_STRICT, PLAIN } from './schema.js';

const KIND = { type: 'string', enum: ['fact', 'opinion'], description: 'What sort of claim.' };
const CLAIM = { type: 'object', properties: { text: { type: 'string' }, kind: KIND }, required: ['text'] };
const CLAIMS = { type: 'object', properties: { claims: { type: 'array', items: CLAIM } }, required: ['claims'] };

function withOptional(count: number): JsonSchema {
  const properties = Array.from({ length: count }, (_, index) => [`p${index}`, { type: 'string' }]);
  return { type: 'object', properties: Object.fromEntries(properties) };
}

it('closes every object and drops the keywords that vendors refuse', () => {
  const drafted = { ...CLAIMS, $schema: 'https://json-schema.org/draft/2020-12/schema' };
  expect(adaptSchema(drafted, PLAIN)).toEqual({
    ...CLAIMS,
    properties: { claims: { type: 'array', items: { ...CLAIM, additionalProperties: false } } },
    additionalProperties: false,
  });
});

it('makes each optional property required and nullable for OpenAI, at any depth', () => {
  const items = { required: ['text', 'kind'], properties: { kind: { anyOf: [KIND, { type: 'null' }] } } };
  expect(adaptSchema(CLAIMS, OPENAI_STRICT)).toMatchObject({ properties: { claims: { items } } });
});

it("keeps to Anthropic's 24 optional and 16 nullable properties over the whole schema", () => {
  const half = withOptional(20);
  const schema = { type: 'object', properties: { a: half, b: half }, required: ['a', 'b'] };
  const adapted = adaptSchema(schema, ANTHROPIC_STRICT);
  expect(adapted).toMatchObject({ properties: { a: { required: [] }, b: { required: { length: 16 } } } });
  expect(JSON.stringify(adapted).match(/anyOf/g)).toHaveLength(16);
  expect(() => adaptSchema(withOptional(41), ANTHROPIC_STRICT)).toThrow('more optional properties');
});

it.each(TASK_KINDS)("fits the schema of $kind within each vendor's limits", ({ answer }) => {
  for (const dialect of [ANTHROPIC_STRICT, OPENAI_STRICT]) {
    expect(adaptSchema(plainSchema(answer), dialect)).toMatchObject({ type: 'object', additionalProperties: false });
  }
});
