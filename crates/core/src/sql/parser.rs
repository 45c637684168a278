//! Reads an expression. Each dialect's own spellings are turned into what they mean.

use strum::VariantArray;

use super::{Declared, Dialect, Expression, Fidelity, Function, Lexer, Operator, Token, TokenKind, Tokens};
use crate::table::{Family, FieldType};
use crate::wording::{intended, quoted};

const TOKEN_LIMIT: usize = 2000;
const DEPTH_LIMIT: u32 = 100;
const SIGN: u8 = 8;

type Parsed = Result<Expression, String>;

impl Expression {
    /// Fails with a sentence on what is wrong, or on what only some dialects have.
    pub fn parse(text: &str, dialect: Dialect) -> Parsed {
        let tokens: Vec<Token<'_>> = Lexer::new(text, dialect).take(TOKEN_LIMIT + 1).collect();
        Self::read(Tokens::new(&tokens, dialect))
    }

    /// An expression of a staging model, which has more functions.
    pub fn parse_repair(text: &str) -> Parsed {
        let tokens: Vec<Token<'_>> = Lexer::new(text, Dialect::Standard).take(TOKEN_LIMIT + 1).collect();
        Parser { tokens: Tokens::new(&tokens, Dialect::Standard), depth: 0, is_repair: true }.whole()
    }

    /// The expression that is all of `tokens`.
    pub fn read(tokens: Tokens<'_, '_>) -> Parsed {
        Parser { tokens, depth: 0, is_repair: false }.whole()
    }
}

struct Parser<'a, 't> {
    tokens: Tokens<'a, 't>,
    depth: u32,
    is_repair: bool,
}

impl Parser<'_, '_> {
    fn whole(mut self) -> Parsed {
        if self.tokens.rest.len() > TOKEN_LIMIT {
            return Err(format!("An expression has a limit of {TOKEN_LIMIT} words and signs."));
        }
        let expression = self.above(0)?;
        if self.tokens.is_empty() { Ok(expression) } else { Err(self.tokens.expected("an operator")) }
    }

    /// An expression whose operators all bind more tightly than `floor`.
    fn above(&mut self, floor: u8) -> Parsed {
        self.depth += 1;
        if self.depth > DEPTH_LIMIT {
            return Err(format!("The expression is nested past the limit of {DEPTH_LIMIT} levels."));
        }
        let mut left = self.operand()?;
        loop {
            if floor < Operator::COMPARISON && self.tokens.starts_with_any(&["is", "not", "in", "between", "!~~"]) {
                left = self.predicate(left)?;
            } else if let Some(operator) = self.operator().filter(|operator| operator.precedence() > floor) {
                self.tokens.take();
                left = self.operation(left, operator)?;
            } else {
                self.depth -= 1;
                return Ok(left);
            }
        }
    }

    fn operator(&self) -> Option<Operator> {
        let dialect = self.tokens.dialect;
        Some(match self.tokens.peek()?.text.to_ascii_lowercase().as_str() {
            "or" => Operator::Or,
            "||" if dialect == Dialect::Mysql => Operator::Or,
            "and" => Operator::And,
            "=" | "==" => Operator::Equal,
            "<>" | "!=" => Operator::NotEqual,
            "<" => Operator::Less,
            "<=" => Operator::LessOrEqual,
            ">" => Operator::Greater,
            ">=" => Operator::GreaterOrEqual,
            "like" | "~~" => Operator::Like,
            "||" => Operator::Join,
            "+" => Operator::Add,
            "-" => Operator::Subtract,
            "*" => Operator::Multiply,
            "/" if dialect.truncates_division() => Operator::Divide,
            "/" => Operator::DivideExactly,
            "%" => Operator::Remainder,
            _ => return None,
        })
    }

    fn operation(&mut self, left: Expression, operator: Operator) -> Parsed {
        // This is how PostgreSQL writes IN and NOT IN back.
        if operator == Operator::Equal && self.tokens.eat("any") {
            return Ok(Expression::In(left.into(), self.array()?));
        }
        if operator == Operator::NotEqual && self.tokens.eat("all") {
            return Ok(Expression::Not(Expression::In(left.into(), self.array()?).into()));
        }
        let right = self.above(operator.precedence())?;
        let has_class = right.constant().is_some_and(|pattern| pattern.contains('['));
        if operator == Operator::Like && self.tokens.dialect == Dialect::Sqlserver && has_class {
            return Err("Only SQL Server has [ ] in a LIKE pattern.".to_owned());
        }
        Ok(Expression::binary(left, operator, right))
    }

    fn predicate(&mut self, value: Expression) -> Parsed {
        let is_negated = self.tokens.starts_with_any(&["is not", "not", "!~~"]);
        let predicate = if self.tokens.eat_any(&["is null", "is not null"]) {
            Expression::IsNull(value.into())
        } else if self.tokens.eat_any(&["in (", "not in ("]) {
            Expression::In(value.into(), self.list(")")?)
        } else if self.tokens.eat_any(&["between", "not between"]) {
            let least = self.above(Operator::COMPARISON)?;
            self.expect("AND")?;
            Expression::Between(Box::new([value, least, self.above(Operator::COMPARISON)?]))
        } else if self.tokens.eat_any(&["not like", "!~~"]) {
            self.operation(value, Operator::Like)?
        } else {
            return Err(self.tokens.expected("IS NULL, IN, BETWEEN or LIKE"));
        };
        Ok(if is_negated { Expression::Not(predicate.into()) } else { predicate })
    }

    fn operand(&mut self) -> Parsed {
        if self.tokens.eat("not") {
            return Ok(Expression::Not(self.above(Operator::NOT)?.into()));
        }
        if self.tokens.eat("-") {
            return Ok(match self.above(SIGN)? {
                Expression::Number(digits) if !digits.starts_with('-') => Expression::Number(format!("-{digits}")),
                other => Expression::Negative(other.into()),
            });
        }
        self.tokens.eat("+");
        let mut value = self.primary()?;
        while self.tokens.eat("::") {
            value = self.cast(value)?;
        }
        Ok(value)
    }

    fn primary(&mut self) -> Parsed {
        if let Some(text) = self.tokens.text() {
            return Ok(Expression::Text(text));
        }
        if self.tokens.eat("(") {
            let inner = self.above(0)?;
            return self.expect(")").map(|()| inner);
        }
        if self.tokens.eat(":") {
            return self.tokens.name().map(Expression::Parameter).ok_or_else(|| self.tokens.expected("a field's name"));
        }
        let is_value = |token: &Token<'_>| !matches!(token.kind, TokenKind::Symbol | TokenKind::Broken);
        let token = self.tokens.take_if(is_value).ok_or_else(|| self.tokens.expected("a value or a field"))?;
        match token.kind {
            TokenKind::Number => Ok(Expression::Number(token.text.to_owned())),
            TokenKind::Bits => u64::from_str_radix(&token.value(), 2)
                .map(|number| Expression::Number(number.to_string()))
                .map_err(|_| format!("{} is not a number.", quoted(token.text))),
            TokenKind::Word => self.word(token.text),
            TokenKind::Name if self.tokens.starts_with("(") => self.word(&token.value()),
            TokenKind::Name => Ok(Expression::Field(token.value().into_owned())),
            _ => Err("The dialects differ on how bytes are written.".to_owned()),
        }
    }

    fn word(&mut self, word: &str) -> Parsed {
        let lower = word.to_ascii_lowercase();
        Ok(match lower.as_str() {
            "null" => Expression::Null,
            "true" | "false" => Expression::Boolean(lower == "true"),
            "case" => self.case()?,
            "cast" if self.tokens.eat("(") => {
                let value = self.above(0)?;
                self.expect("AS")?;
                let cast = self.cast(value)?;
                self.expect(")").map(|()| cast)?
            }
            "date" if self.is_repair && self.tokens.peek().is_some_and(Token::is_text) => {
                Expression::Cast(self.primary()?.into(), FieldType::Date)
            }
            "date" | "time" | "timestamp" if self.tokens.peek().is_some_and(Token::is_text) => self.primary()?,
            "trim" if self.is_repair && self.tokens.starts_with_any(&["( both", "( leading", "( trailing"]) => {
                self.trim()?
            }
            _ if self.tokens.eat("(") => call(&lower, self.arguments(&lower)?, self.tokens.dialect, self.is_repair)?,
            "current_timestamp" | "localtimestamp" | "current_date" => {
                call(&lower, Vec::new(), self.tokens.dialect, self.is_repair)?
            }
            _ => Expression::Field(word.to_owned()),
        })
    }

    /// Those of `substring` may be set apart by FROM and FOR.
    fn arguments(&mut self, function: &str) -> Result<Vec<Expression>, String> {
        if self.tokens.eat(")") {
            return Ok(Vec::new());
        }
        let mut arguments = vec![self.above(0)?];
        let word = |count: usize| if count == 1 { "from" } else { "for" };
        while self.tokens.eat(",") || (function == "substring" && self.tokens.eat(word(arguments.len()))) {
            arguments.push(self.above(0)?);
        }
        self.expect(")").map(|()| arguments)
    }

    /// `(LEADING '0' FROM code)`.
    fn trim(&mut self) -> Parsed {
        let sides = [("( leading", Function::Ltrim), ("( trailing", Function::Rtrim), ("( both", Function::Trim)];
        let function = sides.into_iter().find(|(side, _)| self.tokens.eat(side)).map_or(Function::Trim, |(_, it)| it);
        let characters = if self.tokens.starts_with("from") { None } else { Some(self.above(0)?) };
        self.expect("FROM")?;
        let arguments = [self.above(0)?].into_iter().chain(characters).collect();
        self.expect(")").map(|()| Expression::Call(function, arguments))
    }

    fn case(&mut self) -> Parsed {
        let subject = if self.tokens.starts_with("when") { None } else { Some(self.above(0)?.into()) };
        let mut branches = Vec::new();
        while branches.is_empty() || self.tokens.starts_with("when") {
            self.expect("WHEN")?;
            let condition = self.above(0)?;
            self.expect("THEN")?;
            branches.push([condition, self.above(0)?]);
        }
        let otherwise = if self.tokens.eat("else") { self.above(0)? } else { Expression::Null }.into();
        self.expect("END").map(|()| Expression::Case { subject, branches, otherwise })
    }

    /// Dumps put a type on every constant, which the constant's place settles anyway.
    fn cast(&mut self, value: Expression) -> Parsed {
        let declared = Declared::read(&mut self.tokens).ok_or_else(|| self.tokens.expected("a type"))?;
        let family = declared.field_type.family();
        match value {
            _ if self.is_repair && declared.fidelity < Fidelity::Approximate => {
                Ok(Expression::Cast(value.into(), declared.field_type))
            }
            Expression::Text(text) if family.is_number() && text.parse::<serde_json::Number>().is_ok() => {
                // The type of `'2'::numeric` decides what a division by it gives.
                let is_widened = family != Family::Integer && text.parse::<i64>().is_ok();
                let number = Expression::Number(text);
                let is_kept = is_widened && declared.fidelity < Fidelity::Approximate;
                Ok(if is_kept { Expression::Cast(number.into(), declared.field_type) } else { number })
            }
            Expression::Null | Expression::Text(_) => Ok(value),
            Expression::Number(ref digits) if family == Family::Integer && !digits.contains('.') => Ok(value),
            _ if declared.fidelity >= Fidelity::Approximate => Err(format!("Not every dialect has {}.", declared.name)),
            _ => Ok(Expression::Cast(value.into(), declared.field_type)),
        }
    }

    /// `(ARRAY[a, b])`, among any parentheses and casts.
    fn array(&mut self) -> Result<Vec<Expression>, String> {
        let group = self.tokens.group().ok_or_else(|| self.tokens.expected("("))?;
        let mut inner = Parser { tokens: group, ..*self };
        while inner.tokens.eat("(") {}
        inner.expect("ARRAY [")?;
        let list = inner.list("]")?;
        let joins = inner.tokens.rest.iter().any(|token| token.is("||"));
        if joins { Err("Not every dialect joins arrays.".to_owned()) } else { Ok(list) }
    }

    fn list(&mut self, closing: &str) -> Result<Vec<Expression>, String> {
        let mut list = vec![self.above(0)?];
        while self.tokens.eat(",") {
            list.push(self.above(0)?);
        }
        self.expect(closing).map(|()| list)
    }

    fn expect(&mut self, phrase: &str) -> Result<(), String> {
        if self.tokens.eat(phrase) { Ok(()) } else { Err(self.tokens.expected(phrase)) }
    }
}

fn call(name: &str, mut arguments: Vec<Expression>, dialect: Dialect, is_repair: bool) -> Parsed {
    let known = || Function::VARIANTS.iter().copied().filter(|function| is_repair || !function.is_for_repairs());
    let is_now = |format: &str| match arguments.as_slice() {
        [Expression::Text(now) | Expression::Field(now)] => format.is_empty() && now.eq_ignore_ascii_case("now"),
        [Expression::Text(written), Expression::Text(now)] => {
            written.starts_with(format) && now.eq_ignore_ascii_case("now")
        }
        _ => false,
    };
    let function = match name {
        "current_timestamp"
        | "localtimestamp"
        | "getdate"
        | "sysdatetime"
        | "sysdatetimeoffset"
        | "transaction_timestamp"
        | "current_datetime" => Function::Now,
        "getutcdate" | "sysutcdatetime" | "utc_timestamp" => Function::UtcNow,
        "timezone" if matches!(&*arguments, [Expression::Text(zone), Expression::Call(Function::Now, _)] if zone.eq_ignore_ascii_case("utc")) => {
            Function::UtcNow
        }
        "datetime" if arguments.len() == 1 && is_now("") => Function::Now,
        "strftime" if is_now("%Y-%m-%dT") => Function::Now,
        "date" if arguments.len() == 1 && is_now("") => Function::CurrentDate,
        "curdate" => Function::CurrentDate,
        "gen_random_uuid" | "uuid_generate_v4" | "uuidv4" | "newid" | "generate_uuid" => Function::Uuid,
        "ifnull" | "isnull" if arguments.len() == 2 => Function::Coalesce,
        "length" if dialect == Dialect::Mysql => return Err("MySQL's length counts bytes.".to_owned()),
        "char_length" | "character_length" | "len" => Function::Length,
        "substr" => Function::Substring,
        "btrim" => Function::Trim,
        "concat" if dialect == Dialect::Mysql || dialect.is_google() => {
            let joined = arguments.into_iter().reduce(|left, right| Expression::binary(left, Operator::Join, right));
            return joined.ok_or_else(|| "concat takes at least 1 value.".to_owned());
        }
        _ => known().find(|function| <&str>::from(function) == name).ok_or_else(|| unknown(name, known()))?,
    };
    let (counts, wanted) = match function {
        Function::Now | Function::UtcNow | Function::CurrentDate | Function::Uuid => {
            arguments.clear();
            (0..=0, "")
        }
        Function::Concat => (1..=usize::MAX, "at least 1 value"),
        Function::Coalesce => (2..=usize::MAX, "at least 2 values"),
        Function::Round => (1..=2, "1 or 2 values"),
        Function::Trim | Function::Ltrim | Function::Rtrim if is_repair => (1..=2, "1 or 2 values"),
        Function::Nullif | Function::AddDays | Function::ToDate | Function::ToTimestamp => (2..=2, "2 values"),
        Function::Substring => (2..=3, "2 or 3 values"),
        Function::Replace => (3..=3, "3 values"),
        _ => (1..=1, "1 value"),
    };
    if counts.contains(&arguments.len()) {
        Ok(Expression::Call(function, arguments))
    } else {
        Err(format!("{name} takes {wanted}."))
    }
}

fn unknown(name: &str, known: impl Iterator<Item = Function>) -> String {
    let names: Vec<&str> = known.map(<&str>::from).collect();
    match intended(name, names.iter().copied()) {
        Some(meant) => format!("There is no function {name}. Did you mean {meant}?"),
        None => format!("{name} is not among the functions that every dialect has: {}.", names.join(", ")),
    }
}
