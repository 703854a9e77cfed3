// Numbers and the service's names, as a person reads them.

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** "hospital_course" gives "Hospital course". */
export const spelledOut = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

/** Rounding never makes an estimate look certain. */
export function percent(score) {
  if (score < 0.01) return "<1%";
  return score > 0.99 ? ">99%" : `${Math.round(score * 100)}%`;
}

/** "age: Input should be less than 125." as "The age should be…", given `{ age: "The age" }`. */
export const withFieldsNamed = (detail, names) =>
  detail.replace(
    /(?<=^|\. )([a-z_.]+): (?:(?:Text|Input|String|Value) )?(.)/g,
    (cause, field, next) => {
      const name = names[field.split(".").at(-1)] ?? spelledOut(field.replaceAll(".", " "));
      return cause === `${field}: ${next}` ? `${name}: ${next}` : `${name} ${next}`;
    },
  );
