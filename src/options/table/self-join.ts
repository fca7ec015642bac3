// The options of a self-join, which follows the links from child to parent in one table.
import { COLUMN, COUNT, FLAG } from '../value-types.js';
import type { Definitions } from './definition.js';

const EDGE_COLUMN = { group: 'Self-join', programs: ['self-join', 'map'], value: COLUMN } as const;
const GRANDPARENTS = { group: 'Self-join', programs: ['self-join', 'reduce'], value: FLAG } as const;
const ROUNDS = {
  group: 'Self-join',
  programs: ['self-join'],
  notInPipe: 'That option takes several rounds of mapper and reducer.',
} as const;

export const SELF_JOIN_OPTIONS = {
  child: {
    ...EDGE_COLUMN,
    help: "the child's column: a name, or a number from 1 (default 1)",
    helpIn: { map: "the child's column, as a number from 1 (default 1)" },
    brief: { 'self-join': "the child's column, by name or number (default 1)" },
  },
  parent: {
    ...EDGE_COLUMN,
    help: "the parent's column: a name, or a number from 1 (default 2)",
    helpIn: { map: "the parent's column, as a number from 1 (default 2)" },
    brief: { 'self-join': "the parent's column, by name or number (default 2)" },
  },
  via: {
    ...GRANDPARENTS,
    help: 'after each child and grandparent, write the parent that links them',
    brief: { reduce: 'in a self-join, add the parent as a last column' },
  },
  distinct: { ...GRANDPARENTS, help: 'write each pair of child and grandparent only once' },
  depth: {
    ...ROUNDS,
    value: COUNT,
    help: 'list the ancestors that are exactly this many steps above each child, each pair once',
    brief: { 'self-join': 'list the ancestors exactly this many steps up' },
  },
  closure: {
    ...ROUNDS,
    value: FLAG,
    help: 'list every ancestor of each child once, with the fewest steps that reach it',
    brief: { 'self-join': 'list every ancestor of each child' },
  },
  multiply: {
    ...ROUNDS,
    value: COLUMN,
    help: 'with --closure: multiply this column along each route to an ancestor and add up the routes, as in a bill of materials',
  },
  tree: {
    ...ROUNDS,
    value: FLAG,
    help: 'write each row with its root, depth, path and number of descendants',
    brief: { 'self-join': "add each row's root, depth, path and descendants" },
  },
  label: {
    ...ROUNDS,
    value: COLUMN,
    help: "with --tree: the column that paths are made of (default: the child's column)",
    brief: { 'self-join': 'with --tree: the column that paths are made of' },
  },
  components: {
    ...ROUNDS,
    value: FLAG,
    help: 'write each name with its connected group, which is called after the first of its names',
    brief: { 'self-join': 'put names that are linked into groups' },
  },
} as const satisfies Definitions;
