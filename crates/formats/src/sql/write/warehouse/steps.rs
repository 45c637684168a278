//! A query that works out named values from earlier ones, so that no expression has to be written twice.

use std::collections::HashMap;

use schemawright_core::payload::Names;

use super::Engine;

pub(super) struct Steps {
    pub engine: Engine,
    /// What the names of the next values start with.
    stem: String,
    names: Names,
    values: Vec<Named>,
    positions: HashMap<String, usize>,
}

struct Named {
    name: String,
    sql: String,
    /// The step in which it is worked out: the first after those of its inputs.
    step: usize,
    inputs: Vec<usize>,
}

impl Steps {
    pub fn new(engine: Engine) -> Self {
        Self { engine, stem: String::new(), names: Names::default(), values: Vec::new(), positions: HashMap::new() }
    }

    pub fn turn_to(&mut self, subject: &str) {
        self.stem = subject
            .chars()
            .take(24)
            .map(|it| if it.is_ascii_alphanumeric() { it.to_ascii_lowercase() } else { '_' })
            .collect();
    }

    /// An expression on the table itself.
    pub fn source(&mut self, what: &str, sql: String) -> String {
        self.add(what, sql, 0, Vec::new())
    }

    /// Returns the name by which later expressions have the value.
    pub fn name(&mut self, what: &str, sql: impl Into<String>) -> String {
        let sql = sql.into();
        if self.positions.contains_key(&sql) {
            return sql;
        }
        let inputs = self.inputs(&sql);
        let step = 1 + inputs.iter().map(|&input| self.values[input].step).max().unwrap_or(0);
        self.add(what, sql, step, inputs)
    }

    fn add(&mut self, what: &str, sql: String, step: usize, inputs: Vec<usize>) -> String {
        let name = self.names.take(&format!("_{}_{what}", self.stem));
        self.positions.insert(name.clone(), self.values.len());
        self.values.push(Named { name: name.clone(), sql, step, inputs });
        name
    }

    /// A text that happens to hold a name only makes that value live longer.
    fn inputs(&self, sql: &str) -> Vec<usize> {
        sql.split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
            .filter_map(|word| self.positions.get(word).copied())
            .collect()
    }

    /// With the number of columns in its widest step. A step passes on only what a later one needs.
    pub fn query(&self, table: &str, outputs: &[String]) -> (String, usize) {
        let last = self.values.iter().map(|value| value.step).max().unwrap_or(0);
        let mut needed_until = vec![None; self.values.len()];
        outputs.iter().flat_map(|output| self.inputs(output)).for_each(|input| needed_until[input] = Some(last));
        for (position, value) in self.values.iter().enumerate().rev() {
            for &input in value.inputs.iter().filter(|_| needed_until[position].is_some()).collect::<Vec<_>>() {
                needed_until[input] = needed_until[input].max(Some(value.step - 1));
            }
        }
        let (mut steps, mut widest, mut from) = (Vec::new(), outputs.len(), table.to_owned());
        for step in 0..=last {
            let live = self
                .values
                .iter()
                .zip(&needed_until)
                .filter(|(value, until)| value.step <= step && **until >= Some(step));
            let (new, kept): (Vec<&Named>, Vec<&Named>) =
                live.map(|(value, _)| value).partition(|value| value.step == step);
            if new.is_empty() {
                continue;
            }
            widest = widest.max(new.len() + kept.len());
            let kept =
                (!kept.is_empty()).then(|| kept.iter().map(|value| value.name.as_str()).collect::<Vec<_>>().join(", "));
            let columns: Vec<String> =
                kept.into_iter().chain(new.iter().map(|value| format!("{} AS {}", value.sql, value.name))).collect();
            // Without the offset, PostgreSQL would copy each expression to wherever its name is used.
            let fence = self.engine.pick(" OFFSET 0", "", "");
            steps.push(format!(
                "step_{} AS (\n  SELECT\n    {}\n  FROM {from}{fence}\n)",
                steps.len() + 1,
                columns.join(",\n    ")
            ));
            from = format!("step_{}", steps.len());
        }
        (format!("WITH {}\nSELECT\n  {}\nFROM {from}", steps.join(", "), outputs.join(",\n  ")), widest)
    }
}
