//! Walks a plan and a message side by side, on a pull parser: no tree is built, and a valid value allocates nothing.

use jiter::JiterError;
use strum::EnumCount;

use super::plan::{Leaf, List, Node, Object, Plan, Shape, Tuple};
use super::rows::Frames;
use super::scalar::explain_length;
use crate::input::parser::{Parsed, Parser, Scratch, Token};
use crate::path::Path;
use crate::report::Rule;
use crate::wording::{counted, excerpt, intended, quoted};

/// What one plan found in one message. Its memory serves message after message.
#[derive(Default)]
pub(super) struct Findings {
    pub total: u64,
    pub counts: [u64; Rule::COUNT],
    /// Whether the message is not even the kind of value that the plan's root is.
    pub is_other_shape: bool,
    /// The first few, put into words.
    pub listed: Vec<Finding>,
    pub frames: Frames,
    /// For each member, the visit to its object in which it was last seen.
    seen_in: Vec<u64>,
    visits: u64,
    scratch: Scratch,
}

pub(super) struct Finding {
    pub rule: Rule,
    /// In bytes from the start of the message.
    pub offset: usize,
    pub path: String,
    pub message: String,
    pub item: String,
}

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub rows: bool,
    /// How many findings to put into words.
    pub listed: usize,
}

impl Findings {
    /// Checks the value that `text` starts with, and returns its length.
    pub fn walk(&mut self, plan: &Plan, text: &str, wanted: Wanted) -> Result<usize, JiterError> {
        if self.total > 0 {
            (self.total, self.counts, self.is_other_shape) = (0, [0; Rule::COUNT], false);
            self.listed.clear();
        }
        self.seen_in.resize(plan.members, 0);
        self.frames.clear();
        let mut walk = Walk { json: Parser::new(text), findings: self, wanted, frame: 0 };
        let walked = walk.in_frame(Some(0), |walk| walk.value(&plan.root, &Trail::Top));
        walked.map(|()| walk.json.position()).map_err(|_| walk.json.error())
    }
}

/// The way to the current value, kept on the call stack until a finding needs it spelt out.
enum Trail<'a> {
    Top,
    Key(&'a Trail<'a>, &'a str),
    /// A key as the message has it, with its quotes and its colon.
    Written(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    fn path(&self) -> Path {
        match *self {
            Self::Top => Path::default(),
            Self::Key(above, key) => above.path().join(key),
            Self::Written(above, key) => {
                above.path().join(&*serde_json::from_str::<String>(key.trim_end_matches(':')).unwrap_or_default())
            }
            Self::Index(above, index) => above.path().join(index),
        }
    }
}

struct Walk<'a> {
    json: Parser<'a>,
    findings: &'a mut Findings,
    wanted: Wanted,
    frame: usize,
}

impl Walk<'_> {
    #[inline(always)]
    fn value(&mut self, node: &Node, trail: &Trail<'_>) -> Parsed<()> {
        match (&node.shape, self.json.peek()) {
            (Shape::Leaf(leaf), first) if !matches!(first, b'n' | b'{' | b'[') => self.leaf(node, leaf, first, trail),
            (Shape::Object(object), b'{') => self.object(node, object, trail),
            (Shape::List(list), b'[') => self.list(node, list, trail),
            (Shape::Tuple(tuple), b'[') => self.tuple(node, tuple, trail),
            (Shape::Ignore, _) => self.json.skip(),
            (_, b'n') if node.nullable => self.json.null(),
            (_, first) => self.other(node, first, trail),
        }
    }

    /// The rarer shapes, kept out of the way of the common ones.
    #[inline(never)]
    fn other(&mut self, node: &Node, first: u8, trail: &Trail<'_>) -> Parsed<()> {
        match (&node.shape, first) {
            _ if node.passes_over(first) => self.json.skip(),
            (Shape::Map(key, values), b'{') => self.map(node, key, values, trail),
            (Shape::Choice(alternatives), _) => self.choice(node, alternatives, first, trail),
            _ => self.mismatch(node, trail),
        }
    }

    #[inline(always)]
    fn leaf(&mut self, node: &Node, leaf: &Leaf, first: u8, trail: &Trail<'_>) -> Parsed<()> {
        let (start, Findings { scratch, frames, .. }) = (self.json.position(), &mut *self.findings);
        let (scratch, text) = ((leaf.scalar.inspects_text || self.wanted.rows).then_some(scratch), &mut frames.text);
        let (from, store) = (text.len(), self.wanted.rows.then_some(text));
        let read = self.json.token(
            first,
            scratch,
            #[inline(always)]
            |token| leaf.scalar.read(token, store),
        );
        let Err(fault) = read? else {
            if self.wanted.rows {
                frames.fill(self.frame, leaf.slot, from);
            }
            return Ok(());
        };
        if !node.passes_over(first) {
            let found = self.json.since(start);
            self.find(fault.rule(), node, start, trail, &|| leaf.scalar.explain(fault, &describe(found)));
        }
        Ok(())
    }

    /// Reads a key, and returns the position of its member. Keys mostly come in the schema's order.
    #[inline(always)]
    fn key(&mut self, node: &Node, object: &Object, likely: usize, trail: &Trail<'_>) -> Parsed<Option<usize>> {
        if object.members.get(likely).is_some_and(|member| self.json.accept_key(&member.spelling)) {
            return Ok(Some(likely));
        }
        let key = self.json.key(&mut self.findings.scratch)?;
        let position = object.positions.get(key).copied();
        if position.is_none() && !object.allows_unknown_keys {
            let key = key.to_owned();
            self.unknown_key(node, object, &key, trail);
        }
        Ok(position)
    }

    fn object(&mut self, node: &Node, object: &Object, trail: &Trail<'_>) -> Parsed<()> {
        let start = self.json.position();
        self.findings.visits += 1;
        let visit = self.findings.visits;
        let (mut likely, mut mandatory) = (0, 0);
        let mut has_more = self.json.open(b'}');
        while has_more {
            if let Some(position) = self.key(node, object, likely, trail)? {
                let member = &object.members[position];
                let trail = Trail::Key(trail, &member.key);
                if std::mem::replace(&mut self.findings.seen_in[member.id], visit) != visit {
                    mandatory += usize::from(member.mandatory);
                } else if !matches!(member.node.shape, Shape::Ignore) {
                    let explain = || format!("expected the key {} once, found it again", quoted(&member.key));
                    self.find(Rule::DuplicateKey, &member.node, self.json.position(), &trail, &explain);
                }
                self.value(&member.node, &trail)?;
                likely = position + 1;
            } else {
                self.json.skip()?;
            }
            has_more = self.json.has_more(b'}')?;
        }
        if mandatory < object.mandatory {
            for member in &object.members {
                if member.mandatory && self.findings.seen_in[member.id] != visit {
                    self.missing(&member.node, start, &Trail::Key(trail, &member.key));
                }
            }
        }
        Ok(())
    }

    fn list(&mut self, node: &Node, list: &List, trail: &Trail<'_>) -> Parsed<()> {
        let start = self.json.position();
        let mut length = 0;
        let mut has_more = self.json.open(b']');
        while has_more {
            self.in_frame(list.scope, |walk| walk.value(&list.element, &Trail::Index(trail, length)))?;
            length += 1;
            has_more = self.json.has_more(b']')?;
        }
        if !list.length.contains(&length) {
            self.find(Rule::Length, node, start, trail, &|| explain_length(&list.length, length, "element"));
        }
        Ok(())
    }

    fn tuple(&mut self, node: &Node, tuple: &Tuple, trail: &Trail<'_>) -> Parsed<()> {
        let start = self.json.position();
        let mut length = 0;
        let mut has_more = self.json.open(b']');
        while has_more {
            match tuple.elements.get(length) {
                Some(element) => self.value(element, &Trail::Index(trail, length))?,
                None => self.json.skip()?,
            }
            length += 1;
            has_more = self.json.has_more(b']')?;
        }
        for (index, element) in tuple.elements[..tuple.mandatory].iter().enumerate().skip(length) {
            self.missing(element, start, &Trail::Index(trail, index));
        }
        if length > tuple.elements.len() && !tuple.allows_more {
            let explain = || format!("expected {}, found {length}", counted(tuple.elements.len(), "element"));
            self.find(Rule::Length, node, start, trail, &explain);
        }
        Ok(())
    }

    fn map(&mut self, node: &Node, key: &Leaf, values: &List, trail: &Trail<'_>) -> Parsed<()> {
        let start = self.json.position();
        let mut length = 0;
        let mut has_more = self.json.open(b'}');
        while has_more {
            self.in_frame(values.scope, |walk| walk.entry(node, key, &values.element, trail))?;
            length += 1;
            has_more = self.json.has_more(b'}')?;
        }
        if !values.length.contains(&length) {
            self.find(Rule::Length, node, start, trail, &|| explain_length(&values.length, length, "key"));
        }
        Ok(())
    }

    fn entry(&mut self, node: &Node, key: &Leaf, value: &Node, trail: &Trail<'_>) -> Parsed<()> {
        self.json.peek();
        let (start, Findings { scratch, frames, .. }) = (self.json.position(), &mut *self.findings);
        let from = frames.text.len();
        let read = key.scalar.read(Token::Text(self.json.key(scratch)?), self.wanted.rows.then_some(&mut frames.text));
        let written = self.json.since(start);
        let trail = Trail::Written(trail, written);
        match read {
            Ok(()) if self.wanted.rows => frames.fill(self.frame, key.slot, from),
            Ok(()) => {}
            Err(fault) => {
                let found = || format!("the key {}", describe(written.trim_end_matches(':').trim_end()));
                self.find(fault.rule(), node, start, &trail, &|| key.scalar.explain(fault, &found()));
            }
        }
        self.value(value, &trail)
    }

    /// Takes the first alternative that fits, or else has the findings of the closest. They are tried without words, and
    /// only words need a second walk, so nested choices do not multiply the work.
    fn choice(&mut self, node: &Node, alternatives: &[Node], first: u8, trail: &Trail<'_>) -> Parsed<()> {
        let (start, wanted, mark) = (self.json.position(), self.wanted, self.findings.frames.mark(self.frame));
        let before = (self.findings.total, self.findings.counts);
        let mut closest = None;
        for alternative in alternatives.iter().filter(|alternative| alternative.may_take(first)) {
            self.json.return_to(start);
            self.wanted.listed = 0;
            self.value(alternative, trail)?;
            self.wanted = wanted;
            let after = (self.findings.total, self.findings.counts);
            if after.0 == before.0 {
                return Ok(());
            }
            closest = closest.filter(|(found, _)| distance(found) <= distance(&after)).or(Some((after, alternative)));
            (self.findings.total, self.findings.counts) = before;
            self.findings.frames.return_to(mark);
        }
        let Some((after, alternative)) = closest else { return self.mismatch(node, trail) };
        if self.findings.listed.len() < wanted.listed {
            self.json.return_to(start);
            return self.value(alternative, trail);
        }
        (self.findings.total, self.findings.counts) = after;
        self.wanted.rows = false;
        Ok(())
    }

    /// Runs `read` with a new frame of `scope` taking the values, if there is a scope and rows are wanted.
    #[inline(always)]
    fn in_frame(&mut self, scope: Option<usize>, read: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let outer = self.frame;
        let inner = scope.filter(|_| self.wanted.rows).map(|scope| self.findings.frames.open(scope));
        self.frame = inner.unwrap_or(outer);
        read(self)?;
        if let Some(inner) = inner {
            self.findings.frames.close(inner);
        }
        self.frame = outer;
        Ok(())
    }

    #[cold]
    fn mismatch(&mut self, node: &Node, trail: &Trail<'_>) -> Parsed<()> {
        let start = self.json.position();
        self.json.skip()?;
        let found = self.json.since(start);
        self.findings.is_other_shape |= matches!(trail, Trail::Top);
        let rule = if found == "null" { Rule::Null } else { Rule::Type };
        self.find(rule, node, start, trail, &|| format!("expected {}, found {}", node.expected(), describe(found)));
        Ok(())
    }

    #[cold]
    fn missing(&mut self, node: &Node, offset: usize, trail: &Trail<'_>) {
        self.find(Rule::Mandatory, node, offset, trail, &|| format!("expected {}, found nothing", node.expected()));
    }

    #[cold]
    fn unknown_key(&mut self, node: &Node, object: &Object, key: &str, trail: &Trail<'_>) {
        self.find(Rule::UnknownKey, node, self.json.position(), &Trail::Key(trail, key), &|| {
            let meant = intended(key, object.members.iter().map(|member| &*member.key));
            let hint = meant.map_or_default(|meant| format!("; is it {}?", quoted(meant)));
            format!("expected only the schema's keys, found {}{hint}", quoted(key))
        });
    }

    #[cold]
    fn find(&mut self, rule: Rule, node: &Node, offset: usize, trail: &Trail<'_>, explain: &dyn Fn() -> String) {
        let findings = &mut *self.findings;
        findings.total += 1;
        findings.counts[rule as usize] += 1;
        self.wanted.rows = false;
        if findings.listed.len() < self.wanted.listed {
            let (path, item) = (trail.path().to_string(), node.item.to_string());
            findings.listed.push(Finding { rule, offset, path, message: explain(), item });
        }
    }
}

/// How far a value is from fitting. Alternatives are mostly told apart by a constant, so that counts first.
fn distance((total, counts): &(u64, [u64; Rule::COUNT])) -> (u64, u64) {
    (counts[Rule::AllowedValues as usize], *total)
}

/// Completes "found ...".
fn describe(json: &str) -> String {
    match json.chars().next() {
        Some('{') => "an object".to_owned(),
        Some('[') => "an array".to_owned(),
        _ => excerpt(json).into_owned(),
    }
}
