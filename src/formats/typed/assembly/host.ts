/** Whether the double that is nearest to this number is spelled with the same digits. */
export declare function survivesDouble(start: i32, end: i32): bool;
