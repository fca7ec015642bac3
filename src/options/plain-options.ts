// Copies the options that need no parsing into the spec that uses them. An option's `goesTo` names that spec, so adding
// such an option needs no change to the code that builds specs.
import { type CamelCase, camelCase, type Definition, type OptionName } from './forms.js';
import type { ValueOf } from './options.js';
import { type Destination, OPTIONS, type OptionDefinition } from './table.js';

export type PlainOptions<To extends Destination> = {
  [Name in OptionName as Definition<Name> extends { goesTo: To } ? CamelCase<Name> : never]?: ValueOf<Name>;
};

/** Returns those of `options` whose `goesTo` is `to`. */
export function plainOptions<To extends Destination>(to: To, options: PlainOptions<To>): PlainOptions<To> {
  const names = Object.entries<OptionDefinition>(OPTIONS).flatMap(([name, { goesTo }]) =>
    goesTo === to ? camelCase(name) : [],
  );
  return Object.fromEntries(Object.entries(options).filter(([name]) => names.includes(name))) as PlainOptions<To>;
}
