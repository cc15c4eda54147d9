import { WikiError } from '../../errors.js';
import type { JsonSchema } from './model.js';

/** What a vendor allows of optional properties. Each one beyond `optional` is sent as required and nullable. */
export interface Dialect {
  optional: number;
  nullable: number;
}

export const PLAIN: Dialect = { optional: Infinity, nullable: 0 };
export const OPENAI_STRICT: Dialect = { optional: 0, nullable: Infinity };
export const ANTHROPIC_STRICT: Dialect = { optional: 24, nullable: 16 };

export type VendorSchema = Record<string, unknown>;

/** The schema with closed objects, without keywords that a vendor might refuse, and within the dialect's limits. */
export function adaptSchema(schema: JsonSchema, dialect: Dialect): VendorSchema {
  const left = { ...dialect };

  function adapt({ type, description, enum: values, items, properties, required = [] }: JsonSchema): VendorSchema {
    const plain = {
      type: type ?? (values && typeof values[0]),
      description,
      enum: values,
      items: items && adapt(items),
    };
    if (!properties) return plain;
    const adapted: Record<string, VendorSchema> = {};
    const optional = new Set<string>();
    for (const [name, property] of Object.entries(properties)) {
      adapted[name] = adapt(property);
      if (required.includes(name)) continue;
      if (left.optional-- > 0) optional.add(name);
      else if (left.nullable-- > 0) adapted[name] = { anyOf: [adapted[name], { type: 'null' }] };
      else throw new WikiError('limit', 'The schema of this task has more optional properties than the model accepts.');
    }
    const names = Object.keys(adapted).filter((name) => !optional.has(name));
    return { ...plain, properties: adapted, required: names, additionalProperties: false };
  }

  return adapt(schema);
}
