// Options that need no parsing go from the table to the code that obeys them, and no file between names them.
import { type CamelCase, camelCase, type Definition, type OptionName } from './forms.js';
import type { ValueOf } from './options.js';
import { type Destination, OPTIONS, type OptionDefinition } from './table.js';

export type PlainOptions<To extends Destination> = {
  [Name in OptionName as Definition<Name> extends { goesTo: To } ? CamelCase<Name> : never]?: ValueOf<Name>;
};

/** Of `options`, those that the table sends there. */
export function plainOptions<To extends Destination>(to: To, options: PlainOptions<To>): PlainOptions<To> {
  const names = Object.entries<OptionDefinition>(OPTIONS).flatMap(([name, { goesTo }]) =>
    goesTo === to ? camelCase(name) : [],
  );
  return Object.fromEntries(Object.entries(options).filter(([name]) => names.includes(name))) as PlainOptions<To>;
}
