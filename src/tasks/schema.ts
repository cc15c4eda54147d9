import type * as v from 'valibot';

/** The part of JSON Schema that every client and vendor takes. */
export interface PlainSchema {
  type?: string;
  description?: string;
  enum?: readonly unknown[];
  minimum?: number;
  maximum?: number;
  items?: PlainSchema;
  properties?: Record<string, PlainSchema>;
  required?: string[];
}

/** The members of valibot's schemas and actions that are read here. */
interface Node {
  type: string;
  wrapped?: Node;
  item?: Node;
  entries?: Record<string, Node>;
  options?: unknown[];
  pipe?: Node[];
  description?: string;
  requirement?: unknown;
}

function steps(node: Node): Node[] {
  return node.pipe ? node.pipe.flatMap(steps) : [node];
}

function convert(node: Node): PlainSchema {
  if (node.wrapped) return convert(node.wrapped);
  const schema: PlainSchema = {};
  for (const step of steps(node)) {
    if (['string', 'number', 'boolean'].includes(step.type)) schema.type = step.type;
    else if (step.type === 'integer') schema.type = 'integer';
    else if (step.type === 'picklist') Object.assign(schema, { type: 'string', enum: step.options });
    else if (step.type === 'description') schema.description = step.description;
    else if (step.type === 'min_value') schema.minimum = step.requirement as number;
    else if (step.type === 'max_value') schema.maximum = step.requirement as number;
    else if (step.item) Object.assign(schema, { type: 'array', items: convert(step.item) });
    else if (step.entries) {
      const entries = Object.entries(step.entries);
      schema.type = 'object';
      schema.properties = Object.fromEntries(entries.map(([name, entry]) => [name, convert(entry)]));
      schema.required = entries.filter(([, entry]) => !entry.wrapped).map(([name]) => name);
    }
  }
  return schema;
}

/**
 * Describes a schema to a model, a client or the command line. A general converter also states lengths and patterns,
 * which vendors refuse and every task would pay for. Those are checked here all the same.
 */
export function plainSchema(schema: v.GenericSchema): PlainSchema {
  return convert(schema as Node);
}
