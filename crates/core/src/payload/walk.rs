//! Walks a plan and a message side by side, on a pull parser: no tree is built, and a valid value allocates nothing.

use jiter::{Jiter, JiterError, Peek};
use strum::EnumCount;

use super::coding::Token;
use super::plan::{List, Node, Object, Plan, Shape, Tuple};
use super::rows::Frames;
use super::scalar::{Scalar, explain_length};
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
    /// The parser's scratch space for strings with escapes.
    tape: Vec<u8>,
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
    pub fn walk(&mut self, plan: &Plan, text: &[u8], wanted: Wanted) -> Result<usize, JiterError> {
        if self.total > 0 {
            (self.total, self.counts, self.is_other_shape) = (0, [0; Rule::COUNT], false);
            self.listed.clear();
        }
        self.seen_in.resize(plan.members, 0);
        self.frames.clear();
        let json = Jiter::with_tape(text, std::mem::take(&mut self.tape));
        let mut walk = Walk { json, plan, findings: self, wanted, frame: 0 };
        let peek = walk.json.peek()?;
        walk.in_frame(Some(0), |walk| walk.value(&plan.root, peek, &Trail::Top)).map_err(|error| *error)?;
        let length = walk.json.current_index();
        self.tape = walk.json.into_tape();
        Ok(length)
    }
}

/// The way to the current value, kept on the call stack until a finding needs it spelt out.
enum Trail<'a> {
    Top,
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    fn path(&self) -> Path {
        match *self {
            Self::Top => Path::default(),
            Self::Key(above, key) => above.path().join(key),
            Self::Index(above, index) => above.path().join(index),
        }
    }
}

/// Boxed, so that success is returned in a register.
type Walked = Result<(), Box<JiterError>>;

struct Walk<'a> {
    json: Jiter<'a>,
    plan: &'a Plan,
    findings: &'a mut Findings,
    wanted: Wanted,
    frame: usize,
}

impl Walk<'_> {
    #[inline]
    fn value(&mut self, node: &Node, peek: Peek, trail: &Trail<'_>) -> Walked {
        match (&node.shape, peek) {
            (Shape::Ignore, _) => Ok(self.json.known_skip(peek)?),
            (_, Peek::Null) if node.nullable => Ok(self.json.known_null()?),
            (Shape::Object(object), Peek::Object) => self.object(node, object, trail),
            (Shape::List(list), Peek::Array) => self.list(node, list, trail),
            (Shape::Tuple(tuple), Peek::Array) => self.tuple(node, tuple, trail),
            (_, Peek::Null | Peek::Object | Peek::Array) | (Shape::Object(_) | Shape::List(_) | Shape::Tuple(_), _) => {
                self.mismatch(node, peek, trail)
            }
            (Shape::Scalar(scalar, slot), _) => self.scalar(node, scalar, *slot, peek, trail),
        }
    }

    fn scalar(&mut self, node: &Node, scalar: &Scalar, slot: usize, peek: Peek, trail: &Trail<'_>) -> Walked {
        let start = self.json.current_index();
        let fault = match scalar.read(token(&mut self.json, peek)?) {
            Ok(value) if self.wanted.rows => {
                self.findings.frames.set(self.frame, slot, |out| scalar.write(value, out));
                return Ok(());
            }
            Ok(_) => return Ok(()),
            Err(fault) => fault,
        };
        let found = self.json.slice_to_current(start);
        self.find(fault.rule(), node, start, trail, &|| scalar.explain(fault, &describe(found)));
        Ok(())
    }

    fn object(&mut self, node: &Node, object: &Object, trail: &Trail<'_>) -> Walked {
        let start = self.json.current_index();
        self.findings.visits += 1;
        let visit = self.findings.visits;
        let (mut next, mut mandatory) = (0, 0);
        let mut key = self.json.known_object()?;
        while let Some(name) = key {
            // Keys mostly come in the schema's order, which spares the hashing.
            let is_next = object.members.get(next).is_some_and(|member| *member.key == *name);
            if let Some(position) = if is_next { Some(next) } else { object.positions.get(name).copied() } {
                let member = &object.members[position];
                let (trail, peek) = (Trail::Key(trail, &member.key), self.json.peek()?);
                if std::mem::replace(&mut self.findings.seen_in[member.id], visit) != visit {
                    mandatory += usize::from(member.mandatory);
                } else if !matches!(member.node.shape, Shape::Ignore) {
                    let explain = || format!("expected the key {} once, found it again", quoted(&member.key));
                    self.find(Rule::DuplicateKey, &member.node, self.json.current_index(), &trail, &explain);
                }
                self.value(&member.node, peek, &trail)?;
                next = position + 1;
            } else {
                if !object.allows_unknown_keys {
                    let name = name.to_owned();
                    self.unknown_key(node, object, &name, trail);
                }
                self.json.next_skip()?;
            }
            key = self.json.next_key()?;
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

    fn list(&mut self, node: &Node, list: &List, trail: &Trail<'_>) -> Walked {
        let start = self.json.current_index();
        let mut length = 0;
        let mut next = self.json.known_array()?;
        while let Some(peek) = next {
            self.in_frame(list.scope, |walk| walk.value(&list.element, peek, &Trail::Index(trail, length)))?;
            length += 1;
            next = self.json.array_step()?;
        }
        if !list.length.contains(&length) {
            self.find(Rule::Length, node, start, trail, &|| explain_length(&list.length, length, "element"));
        }
        Ok(())
    }

    fn tuple(&mut self, node: &Node, tuple: &Tuple, trail: &Trail<'_>) -> Walked {
        let start = self.json.current_index();
        let mut length = 0;
        let mut next = self.json.known_array()?;
        while let Some(peek) = next {
            match tuple.elements.get(length) {
                Some(element) => self.value(element, peek, &Trail::Index(trail, length))?,
                None => self.json.known_skip(peek)?,
            }
            length += 1;
            next = self.json.array_step()?;
        }
        for index in length..tuple.mandatory {
            self.missing(&tuple.elements[index], start, &Trail::Index(trail, index));
        }
        if length > tuple.elements.len() {
            let explain = || format!("expected {}, found {length}", counted(tuple.elements.len(), "element"));
            self.find(Rule::Length, node, start, trail, &explain);
        }
        Ok(())
    }

    /// Runs `read` with a new frame of `scope` taking the values, if there is a scope and rows are wanted.
    #[inline]
    fn in_frame(&mut self, scope: Option<usize>, read: impl FnOnce(&mut Self) -> Walked) -> Walked {
        let outer = self.frame;
        let inner = scope.filter(|_| self.wanted.rows).map(|scope| self.findings.frames.open(&self.plan.layout, scope));
        self.frame = inner.unwrap_or(outer);
        read(self)?;
        if let Some(inner) = inner {
            self.findings.frames.close(inner);
        }
        self.frame = outer;
        Ok(())
    }

    #[cold]
    fn mismatch(&mut self, node: &Node, peek: Peek, trail: &Trail<'_>) -> Walked {
        let start = self.json.current_index();
        self.json.known_skip(peek)?;
        let found = self.json.slice_to_current(start);
        self.findings.is_other_shape |= matches!(trail, Trail::Top);
        let rule = if peek == Peek::Null { Rule::Null } else { Rule::Type };
        self.find(rule, node, start, trail, &|| format!("expected {}, found {}", node.expected(), describe(found)));
        Ok(())
    }

    #[cold]
    fn missing(&mut self, node: &Node, offset: usize, trail: &Trail<'_>) {
        self.find(Rule::Mandatory, node, offset, trail, &|| format!("expected {}, found nothing", node.expected()));
    }

    #[cold]
    fn unknown_key(&mut self, node: &Node, object: &Object, key: &str, trail: &Trail<'_>) {
        self.find(Rule::UnknownKey, node, self.json.current_index(), &Trail::Key(trail, key), &|| {
            let meant = intended(key, object.members.iter().map(|member| &*member.key));
            let hint = meant.map(|meant| format!("; is it {}?", quoted(meant))).unwrap_or_default();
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

/// Reads a value that is neither null nor a container.
#[inline]
pub(super) fn token<'a>(json: &'a mut Jiter<'_>, peek: Peek) -> Result<Token<'a>, JiterError> {
    match peek {
        Peek::String => json.known_str().map(Token::Text),
        Peek::True | Peek::False => json.known_bool(peek).map(Token::Boolean),
        _ if peek.is_num() => json.known_number_bytes(peek).map(Token::Number),
        // No value starts like this, and skipping has the parser say so.
        _ => json.known_skip(peek).map(|()| Token::Number(&[])),
    }
}

/// Completes "found ...".
fn describe(json: &[u8]) -> String {
    match json.first() {
        Some(b'{') => "an object".to_owned(),
        Some(b'[') => "an array".to_owned(),
        _ => excerpt(&String::from_utf8_lossy(&json[..json.len().min(256)])).into_owned(),
    }
}
