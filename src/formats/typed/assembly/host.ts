/** Returns whether the double that is nearest to a number is spelled with the same digits as the number. */
export declare function survivesDouble(start: i32, end: i32): bool;
