// A project of tables with rows, and the same after seeded random edits that those rows allow.

const ROWS = [1, 2, 3];
const TYPES = {
  number: ["smallint", "integer", "bigint", "decimal(12,2)", "decimal(24,4)"],
  text: ["varchar(10)", "varchar(40)", "varchar(200)"],
};

export function evolution(seed) {
  let [state, serial] = [seed * 7919, 0];
  const below = (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
  const pick = (list) => list[below(list.length)];
  const fresh = (stem) => `${stem}${++serial}`;
  const remove = (list, it) => list.splice(list.indexOf(it), 1);
  const tables = [];

  const field = (sort = pick(["number", "text"])) => ({
    name: fresh("c"),
    formerly: [],
    sort,
    type: pick(TYPES[sort]),
  });
  const plain = (table) => table.fields.filter((it) => it !== table.key && !it.target);
  // A name that is set free may be taken again.
  const rename = (it, siblings, stem) => {
    const free = siblings.flatMap((other) => other.formerly).filter((name) => siblings.every((it) => it.name !== name));
    const name = (below(3) === 0 && pick(free)) || fresh(stem);
    it.formerly = [...it.formerly, it.name].filter((former) => former !== name);
    it.name = name;
  };
  const rule = (table, list, more = {}) => {
    const on = pick(plain(table));
    if (on && !table[list].some((it) => it.on === on))
      table[list].push({ on, name: below(2) ? fresh("r") : undefined, ...more });
  };
  const addTable = () => {
    const key = { ...field("number"), type: "integer", mandatory: true, counter: below(2) ? {} : undefined };
    tables.push({
      name: fresh("t"),
      formerly: [],
      key,
      fields: [key, field(), field()],
      unique: [],
      indexes: [],
      checks: [],
    });
  };
  const relate = (table) => {
    const target = pick(tables.slice(0, tables.indexOf(table) + 1));
    table.fields.push({ ...field("number"), target, onDelete: pick(["cascade", "cascade", "set-null", undefined]) });
  };
  const isFilled = (table, it) => !table.hasRows || it.hasValues;
  const edits = [
    addTable,
    relate,
    relate,
    (table) => table.fields.splice(1 + below(table.fields.length), 0, field()),
    (table) => table.fields.push({ ...field("number"), mandatory: true, default: 7, isConstant: true }),
    (table) => rename(table, tables, "t"),
    (table) => rename(pick(table.fields), table.fields, "c"),
    (table) => rename(pick(table.fields), table.fields, "c"),
    (table) => Object.assign(table.key, { type: pick(["integer", "bigint"]) }),
    (table) => Object.assign(table.key, { counter: table.key.counter ? undefined : {} }),
    (_, it) => it && Object.assign(it, { type: pick(TYPES[it.sort]) }),
    (table, it) => it && isFilled(table, it) && Object.assign(it, { mandatory: !it.mandatory }),
    (_, it) =>
      it && !it.isConstant && Object.assign(it, { default: it.default ? undefined : it.sort === "text" ? "v1" : 2 }),
    (_, it) =>
      it?.sort === "text" && Object.assign(it, { allowedValues: it.allowedValues ? undefined : ["v1", "v2", "v3"] }),
    (table) => table.fields.every((it) => !it.isConstant) && rule(table, "unique"),
    (table) => rule(table, "indexes"),
    (table) => rule(table, "checks"),
    (table) => table[pick(["unique", "indexes", "checks"])].pop(),
    (table) => {
      const it = pick(table.fields.slice(1));
      if (it) remove(table.fields, it);
      for (const list of ["unique", "indexes", "checks"]) table[list] = table[list].filter(({ on }) => on !== it);
    },
    (table) => {
      if (tables.length === 1) return;
      remove(tables, table);
      for (const it of tables.flatMap((other) => other.fields).filter((it) => it.target === table))
        it.target = undefined;
    },
  ];
  const edit = (times) => {
    for (let done = 0; done < times; done++) {
      const table = pick(tables);
      pick(edits)(table, pick(plain(table)));
    }
  };

  for (const _ of ROWS) addTable();
  for (const table of tables) relate(table);
  edit(25);
  const before = project(tables);
  const value = (it, row) => (it.sort === "text" ? `v${row}` : row);
  const inserts = tables.flatMap(({ name, fields }) =>
    ROWS.map(
      (row) =>
        `INSERT INTO ${name} (${fields.map((it) => it.name)}) VALUES (${fields.map((it) => `'${value(it, row)}'`)});`,
    ),
  );
  for (const table of tables) {
    table.hasRows = true;
    for (const it of table.fields) it.hasValues = true;
  }
  edit(3 + below(14));
  const fields = tables.flatMap((table) => table.fields.map((it) => [table, it]));
  const kept = fields
    .filter(([, it]) => it.hasValues)
    .map(([table, it]) => ({
      table: table.name,
      key: table.key.name,
      column: it.name,
      expected: ROWS.map((row) => value(it, row)),
    }));
  return { before, after: project(tables), inserts: inserts.join("\n"), kept, added: fields.length - kept.length };
}

function project(tables) {
  const rules = (list) => list.map(({ name, on }) => ({ name, fields: [on.name] }));
  const models = tables.map(({ name, formerly, key, fields, unique, indexes, checks }) => ({
    kind: "table",
    name,
    formerly,
    fields: fields.map((it) => {
      const { name, formerly, mandatory, counter, allowedValues } = it;
      return {
        name,
        formerly,
        type: (it.target?.key ?? it).type,
        mandatory,
        counter,
        allowedValues,
        default: it.default,
      };
    }),
    primaryKey: [key.name],
    uniqueKeys: rules(unique),
    indexes: rules(indexes),
    checks: checks.map(({ name, on }) => ({ name, expression: `${on.name} <> ${on.sort === "text" ? "'none'" : 99}` })),
    relations: fields
      .filter((it) => it.target)
      .map(({ name, target, onDelete }) => ({ from: [name], table: target.name, to: [target.key.name], onDelete })),
  }));
  return JSON.parse(JSON.stringify({ schemawright: 1, models }));
}
