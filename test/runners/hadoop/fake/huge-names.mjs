const padded = (number, digits) => String(number).padStart(digits, '0');

/** Returns the path of one of a huge table's files inside its folder. The name is as long as those that Spark writes. */
export const nameOfFile = ({ folderPrefix, filesPerFolder, ending }, number) =>
  `${folderPrefix}${padded(Math.floor(number / filesPerFolder), 5)}/part-${padded(number, 7)}-5f1c0a52-7e3b-4c19-9d64-0b8a2e6f31c7.c000.${ending}`;
