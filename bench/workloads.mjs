// Generated NDJSON of several shapes, each with its schema. One message in a hundred is bad.

/** @typedef {{root: object, message: (index: number, isBad: boolean) => object}} Workload */

let seed = 1;
/** @param {number} below */
const random = (below) => {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return Math.floor((seed / 2 ** 32) * below);
};
/** @type {<T>(choices: T[]) => T} */
const pick = (choices) => choices[random(choices.length)];
/** @type {(key: string, type: string, more?: object) => object} */
const item = (key, type, more) => ({ key, name: key, type, ...more });
/** @type {(items: object[], key?: string) => object} */
const object = (items, key) => ({ key, type: "object", items });

const START = 1_700_000_000_000;
const MODES = ["eco", "comfort", "away", "boost"];
const WORDS = [
  "valve",
  "opened",
  "at",
  'sensor "B2"',
  "Überdruck",
  "retry",
  "C:\\logs",
  "ok\n",
  "timeout",
  "after",
  "30",
  "°C",
];

const FLAT = object([
  item("device", "text", { maxLength: 32 }),
  item("ts", "timestamp-integer", { payloadTimestamp: true }),
  item("temperature", "decimal", { minimum: -40, maximum: 125 }),
  item("humidity", "decimal"),
  item("rssi", "integer"),
  item("uptime", "integer", { minimum: 0 }),
  item("battery", "integer", { transforms: [{ scale: 0.001 }] }),
  item("mode", "text", { allowedValues: MODES }),
  item("online", "boolean"),
  item("note", "text", { nullable: true }),
]);

/** @type {Workload["message"]} */
const flat = (index, isBad) => ({
  device: `sensor-${random(5000)}`,
  ts: START + index * 250,
  temperature: random(9000) / 100,
  humidity: random(1000) / 10,
  rssi: isBad ? "weak" : -random(110),
  uptime: random(1e7),
  battery: 2800 + random(900),
  mode: pick(MODES),
  online: random(10) > 0,
  note: random(4) ? null : "door open",
});

/** @type {Record<string, Workload>} */
export const workloads = {
  flat: { root: FLAT, message: flat },
  "shuffled keys": {
    root: FLAT,
    message(index, isBad) {
      const entries = Object.entries(flat(index, isBad));
      return Object.fromEntries(
        entries.map((_, left) => left).flatMap(() => entries.splice(random(entries.length), 1)),
      );
    },
  },
  nested: {
    root: object([
      item("received", "timestamp-rfc3339", { payloadTimestamp: true }),
      object(
        [
          item("eui", "text", { pattern: "^[0-9a-f]{16}$" }),
          object([item("tenant", "text"), item("site", "text")], "owner"),
        ],
        "device",
      ),
      object(
        [
          item("frequency", "integer"),
          object([item("bandwidth", "integer"), item("spreading", "integer", { minimum: 7, maximum: 12 })], "lora"),
          object([item("latitude", "decimal"), item("longitude", "decimal")], "location"),
        ],
        "radio",
      ),
    ]),
    message: (index, isBad) => ({
      received: new Date(START + index * 250).toISOString(),
      device: {
        eui: `70b3d57e${random(2 ** 32)
          .toString(16)
          .padStart(8, "0")}`,
        owner: { tenant: "north", site: `hall ${random(40)}` },
      },
      radio: {
        frequency: 867_100_000 + random(8) * 200_000,
        lora: { bandwidth: 125_000, spreading: isBad ? 13 : 7 + random(6) },
        location: { latitude: random(9e7) / 1e6, longitude: random(18e7) / 1e6 },
      },
    }),
  },
  collections: {
    root: object([
      item("fw", "text"),
      {
        key: "data",
        type: "list",
        item: object([
          item("ts", "timestamp-integer", { payloadTimestamp: true }),
          item("t", "integer-hex", { transforms: [{ scale: 1.5, offset: -2 }] }),
          item("p", "decimal-text", { nullable: true }),
          {
            key: "burner",
            type: "tuple",
            items: [
              { name: "lit", type: "boolean" },
              { name: "load", type: "integer" },
            ],
          },
        ]),
      },
    ]),
    message: (index, isBad) => ({
      fw: "2.1",
      data: Array.from({ length: 5 + random(20) }, (_, position) => ({
        ts: START + index * 60_000 + position,
        t: isBad && position === 3 ? 17 : `0x${random(256).toString(16)}`,
        p: random(9) ? (random(3000) / 1000).toFixed(3) : null,
        burner: [random(2) === 0, random(11)],
      })),
    }),
  },
  "long escaped text": {
    root: object([item("ts", "timestamp-integer"), item("level", "text"), item("text", "text")]),
    message: (index, isBad) => ({
      ts: START + index,
      level: isBad ? 3 : "info",
      text: Array.from({ length: 40 + random(120) }, () => pick(WORDS)).join(" "),
    }),
  },
};

/** @type {(workload: Workload, bytes: number) => string} */
export function generate({ message }, bytes) {
  const lines = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(lines[lines.length - 1])) {
    lines.push(`${JSON.stringify(message(lines.length, lines.length % 100 === 99))}\n`);
  }
  return lines.join("");
}
