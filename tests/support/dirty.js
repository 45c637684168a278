// A staging model with every type, rule and kind of expression, and seeded rows that break them all.

export const RULES =
  "allowed-values check length mandatory parent-exists primary-key timeline-gap timeline-order timeline-overlap type unique-key".split(
    " ",
  );
// biome-ignore lint/suspicious/noTemplateCurlyInString: Spark fills in such variables, even within a text.
const VARIABLE = "${e}";

const computed = (name, type, virtual) => ({ name, type, virtual });

export const model = (format) => ({
  kind: "staging",
  name: "supply",
  format,
  entities: [
    {
      name: "orders",
      fields: [
        { name: "id", type: "integer" },
        { name: "code", type: "varchar(4)", mandatory: true },
        { name: 'it\'s "odd" `too`', type: "text", allowedValues: ["a'b", "c;d", VARIABLE, "f\\"] },
        { name: "qty", type: "smallint unsigned", allowedValues: [0, 1, 2, 3, 7, 1000] },
        { name: "price", type: "decimal(8,2)" },
        { name: "weight", type: "double" },
        { name: "paid", type: "boolean" },
        { name: "starts", type: "date" },
        { name: "ends", type: "date" },
        { name: "seen", type: "timestamptz(3)" },
        { name: "made", type: "timestamp" },
        { name: "opens", type: "time" },
        { name: "token", type: "uuid" },
        { name: "bytes", type: "binary(2)" },
        { name: "extra", type: "json" },
        { name: "note", type: "text" },
        { name: "boss", type: "integer" },
        computed("clean", "varchar(3)", "upper(trim(code))"),
        computed("total", "decimal(6,1)", "price * qty + qty / 2 - price % 3"),
        computed("share", "decimal(12,4)", "round(price / qty, 3) * price"),
        computed(
          "due",
          "date",
          "CASE WHEN note LIKE '%/%' THEN to_date(note, 'DD/MON/YY') + qty ELSE add_days(starts, 1) END",
        ),
        computed("late", "timestamp", "to_timestamp(nullif(note, 'x'), 'YYYY-MM-DD HH12:MI AM')"),
        computed("count", "integer", "coalesce(qty, cast(note AS decimal(3,1)))"),
        computed(
          "label",
          "text",
          "concat(price, ' ', paid, ' ', starts, ' ', made, ' ', ends - starts, substring(lower(code), -2, qty))",
        ),
      ],
      primaryKey: ["id"],
      uniqueKeys: [{ name: "once", fields: ["token"] }, { fields: ["price", "seen"] }],
      checks: [
        { name: "priced", expression: "price > 0 OR cast(note AS integer) BETWEEN 1 AND 5" },
        { name: "light", expression: "abs(weight) < 100 AND NOT paid" },
        { expression: "weight BETWEEN 0.02 AND 1000000" },
        { expression: "code < 'b' OR replace(rtrim(note, 'x'), '1', '') IN ('', '2')" },
        { expression: "seen >= '2031-04-25' OR length(label) > 30 OR note LIKE 'a\\_'" },
      ],
      parents: [{ from: ["boss"], entity: "orders" }],
      timeline: { key: ["clean"], from: "starts", to: "ends", gaps: true },
      emptyValues: ["n/a"],
      filters: ["coalesce(qty, 0) <> 7", "paid IS NOT NULL OR cast(substring(code, 1, 1) AS integer) > 0"],
      onViolation: [
        { threshold: 100000, action: "none" },
        { of: "price", action: "empty-column", threshold: 100000 },
        { of: "light", action: "empty-column", threshold: 100000 },
        { of: "once", action: "empty-column", threshold: 100000 },
        ...["mandatory", "primary-key", "parent-exists"].map((rule) => ({ rule, threshold: 100000 })),
      ],
    },
    {
      name: "lines",
      fields: [
        { name: "order_id", type: "bigint" },
        { name: "unit", type: "char(2)" },
      ],
      parents: [{ from: ["order_id"], entity: "orders" }],
      onViolation: [{ threshold: 100000 }],
    },
  ],
});

const numbers =
  "0|1|2|3|7|+2|02|2.0|2,0|1 000|1,000|1.000|−1|-0|1.5|1,5|12.345|1,234.56|1.234,56|1'234|.5|5.|1e2|1E-2|999999.99|1000000|99999999999999999999|1,23,456|0,123|1.2.3|--1|e5|n/a|NULL| 3 |NaN|1e400";
const dates =
  "2031-04-25|2031-04-26|2031-05-01|2031-06-01|2032-02-29|2031-02-29|2031-4-5|20310427|25/04/2031|04/25/2031|03.04.2031|3 Apr 2031|April 30, 2031|2031-sept-01|1/2/31|0000-01-01|0001-01-01|9999-12-31|2031-04-25 00:00|2031-04-25T00:00:00Z|2031-04-25 00:00+01|2031-13-01|soon|n/a|31 ap 2031";
const clocks =
  "14:30|14:30:59|2:05 pm|12:00:01 AM|13:00 pm|24:00|10:61|10:00:00.1234|10:00:00,500000|10:00:00Z|10:00+02:00|10:00:00-0330|10:00 UTC|10:00+24|10";
const choices = {
  code: "a|A|b| a |ß|é1|12|abcd|abcde|  |😀😀😀😀|Zz",
  odd: `a'b|c;d|${VARIABLE}|f\\|A'B|other`,
  paid: "true|FALSE|y|0|N|maybe|2",
  token:
    "123e4567-e89b-12d3-a456-426614174000|{123E4567E89B12D3A456426614174000}|223e4567e89b12d3a456426614174000|123e4567|g23e4567e89b12d3a456426614174000",
  bytes: "0x1F|\\x1f2e|1f2e3d|1f2|zz",
  extra: '{"a": [1]}|"b"|12|{a}|[1,',
  note: "3|9|1.25|100|x|21x|a\\b|05/Apr/31|31/feb/99|5/APR/69|2031-04-25 02:30 PM|2031-04-25 13:30 PM|2031-04-25 12:05am",
  unit: "kg|m|box",
};

const seeded = (state) => (bound) => {
  state = (state * 48271) % 2147483647;
  return state % bound;
};

/** Three entities that refer to each other at random, with their rows, of which some are skipped. */
export function family(seed) {
  const [below, names] = [seeded(seed), ["a", "b", "c"]];
  const entity = (name) => ({
    name,
    fields: ["id", "p", "q", "n"].map((name) => ({ name, type: "integer" })),
    primaryKey: ["id"],
    parents: ["p", "q"].map((from) => ({ from: [from], entity: names[below(3)], childExists: below(6) === 0 })),
    onViolation: [{ threshold: 1000 }],
  });
  const row = (_, id) => [`${id}`, ...[1, 2].map(() => (below(2) ? `${below(21)}` : null)), below(8) ? "1" : "x"];
  const rows = names.map((name) => [name, Array.from({ length: 20 }, row)]);
  return [{ kind: "staging", name: "supply", entities: names.map(entity) }, Object.fromEntries(rows)];
}

export function rows(seed, count) {
  const below = seeded(seed);
  const pick = (list, usual = Number.POSITIVE_INFINITY) => {
    const all = list.split("|");
    return below(8) === 0 ? null : all[below(below(2) ? all.length : Math.min(usual, all.length))];
  };
  const moment = () => [pick(dates, 5), pick(clocks)].filter(Boolean).join(below(2) ? " " : "T") || null;
  const order = (index) => [
    below(12) ? `${index}` : pick(numbers),
    below(2) ? pick(choices.code) : `${below(30)}`,
    pick(choices.odd),
    ...[1, 2, 3].map(() => pick(numbers, 5)),
    pick(choices.paid),
    ...[0, 2].map((later) => (below(2) ? pick(dates, 5) : `2031-04-1${(index % 7) + later}`)),
    moment(),
    moment(),
    pick(clocks),
    ...["token", "bytes", "extra", "note"].map((name) => pick(choices[name])),
    below(3) ? null : `${below(count + 20)}`,
  ];
  const times = (make) => Array.from({ length: count }, (_, index) => make(index));
  return { orders: times(order), lines: times(() => [`${below(count + 20)}`, pick(choices.unit)]) };
}
