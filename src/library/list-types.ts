// These types parse the text of options such as `select` and `agg` at compile time, to find the names and types of a
// result's columns. Text that is not a literal type, or that they cannot parse, becomes `string`, and the result's type
// then makes no claim about those columns.

type Blank = ' ' | '\n' | '\t';

export type Trimmed<Text> = Text extends `${Blank}${infer Rest}`
  ? Trimmed<Rest>
  : Text extends `${infer Rest}${Blank}`
    ? Trimmed<Rest>
    : Text;

/** Replaces each quoted string or name with `_`. A quote that never closes stays. */
type WithoutQuoted<Text> = Text extends `${infer Before}'${infer Rest}`
  ? Before extends `${string}"${string}`
    ? WithoutFirst<Text, '"'>
    : Rest extends `${string}'${infer After}`
      ? WithoutQuoted<`${Before}_${After}`>
      : Text
  : WithoutFirst<Text, '"'>;

type WithoutFirst<Text, Quote extends string> = Text extends `${infer Before}${Quote}${string}${Quote}${infer After}`
  ? WithoutQuoted<`${Before}_${After}`>
  : Text;

/** Says whether the brackets are balanced, in text whose quoted parts have been removed. */
type HasPairedBrackets<Text> = Text extends `${infer Before})${infer After}`
  ? Before extends `${infer Outer}(${infer Inner}`
    ? HasPairedBrackets<`${Outer}${Inner}${After}`>
    : false
  : Text extends `${string}${'(' | '"' | "'"}${string}`
    ? false
    : true;

/** Says whether the text closes every bracket and quote that it opens, and no others. */
export type IsClosed<Text> = HasPairedBrackets<WithoutQuoted<Text>>;

type Split<Text, Start extends string = '', Done = never> = Text extends `${infer First},${infer Rest}`
  ? IsClosed<`${Start}${First}`> extends true
    ? Split<Rest, '', Done | Trimmed<`${Start}${First}`>>
    : Split<Rest, `${Start}${First},`, Done>
  : Text extends string
    ?
        | Done
        | (Start extends ''
            ? Trimmed<Text>
            : IsClosed<`${Start}${Text}`> extends true
              ? Trimmed<`${Start}${Text}`>
              : string)
    : Text;

/** The items of an array, or of comma-separated text. A comma inside brackets or quotes does not separate items. */
export type Items<List> = List extends readonly (infer Item)[] ? Trimmed<Item> : Split<List>;

/** Says whether a type is a string literal. A template such as `a${string}` stands for many texts, so it is not one. */
export type IsLiteral<Text> = Text extends string ? (Record<never, 1> extends Record<Text, 1> ? false : true) : false;

type Undoubled<Name> = Name extends `${infer Before}""${infer After}` ? `${Before}"${Undoubled<After>}` : Name;

export type Unquoted<Text> = Text extends `"${infer Name}"`
  ? Name extends `${infer Before}"${infer After}`
    ? After extends `"${infer Rest}`
      ? Unquoted<`"${Rest}"`> extends `"${Rest}"`
        ? Text
        : `${Before}"${Undoubled<Rest>}`
      : Text
    : Name
  : Text;

type As = 'as' | 'AS' | 'As';

/** Reads `price as cost` as `['price', 'cost']`. The `as` of a cast lies inside brackets, and so renames nothing. */
export type Renaming<Item, Start extends string = ''> = Item extends `${infer Word} ${infer Rest}`
  ? Word extends As
    ? [IsClosed<Start>, Renaming<Rest, `${Start}${Word} `>] extends [true, undefined]
      ? [Trimmed<Start>, Unquoted<Trimmed<Rest>>]
      : Renaming<Rest, `${Start}${Word} `>
    : Renaming<Rest, `${Start}${Word} `>
  : undefined;

/** Reads an expression that is one call, such as `sum(a * b)` but not `sum(a) * sum(b)`, as its name and arguments. */
export type FunctionCall<Text> = Text extends `${infer Name}(${infer Arguments})`
  ? IsClosed<Arguments> extends true
    ? [Lowercase<Trimmed<Name>>, Trimmed<Arguments>]
    : undefined
  : undefined;

type Sign = '(' | '+' | '-' | '*' | '/' | '%' | '|' | '=' | '<' | '>' | "'" | '::' | '#' | '\n';
type Keyword =
  'and' | 'or' | 'not' | 'is' | 'like' | 'ilike' | 'between' | 'case' | 'interval' | 'true' | 'false' | 'null';

/** Says whether an item may compute a value. If not, it picks columns: by name, by number, as `3-5` or as `left.*`. */
export type MayCompute<Item> = Item extends number | '*' | `${string}.*` | `${bigint}` | `${bigint}-${bigint}`
  ? Item extends `-${string}` | `${string}${Exclude<Sign, '*' | '-'>}${string}`
    ? true
    : false
  : IsLiteral<Item> extends false
    ? true
    : ` ${Lowercase<WithoutFirst<Item, '"'> & string>} ` extends
          | `${string}${Sign | ` ${Keyword} `}${string}`
          | ` ${number} `
      ? true
      : Item extends `${string}'${string}`
        ? true
        : false;
