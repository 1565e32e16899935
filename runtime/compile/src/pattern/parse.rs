//! Parses a pattern's structure: the grammar of ECMA-262's `u` flag, and what Annex B adds to it
//! where that has one reading. Python's named groups and anchors are respelt. Other engines' syntax
//! is refused, never taken for literal text.

use super::set::{self, Set};
use super::tree::{Expr, Repeat, Tree};
use super::unicode;
use crate::schema::pattern::assertion::{Assertion, CharKind};
use crate::slim::Collect;

const MAX_BYTES: usize = 100_000;
/// A Unicode class takes thousands of bytes, and ignoring its case visits each of its members.
pub const MAX_WORK: usize = 16 << 20;
/// Bounds every recursion over the tree.
const MAX_DEPTH: usize = 64;

pub type Parsed<T> = Result<T, String>;

pub fn parse(source: &str) -> Parsed<Tree> {
    if source.len() > MAX_BYTES {
        return Err(format!("the pattern is longer than {MAX_BYTES} bytes"));
    }
    let mut parser = Parser { rest: source, uncopied: source, ..Parser::default() };
    let root = parser.pattern().map_err(|problem| {
        let read = source[..source.len() - parser.rest.len()].chars().count();
        format!("{problem} (near character {})", read.max(1))
    })?;
    let references = parser.references.iter().map(|name| parser.groups_called(name));
    let (references, work) = (references.collect::<Parsed<_>>()?, parser.work);
    let labels = parser.labels.iter().map(|(from, to)| source.len() - from..source.len() - to);
    let (labels, source) = (labels.collect_vec(), parser.respelt + parser.uncopied);
    Ok(Tree { root, groups: parser.groups.len(), references, labels, work, source })
}

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignore_case: bool,
    multiline: bool,
    dot_all: bool,
}

#[derive(Default)]
pub struct Parser<'a> {
    pub rest: &'a str,
    pub flags: Flags,
    /// Whether there has been a `[]` or `[^]`, whose `]` other engines take for a member.
    pub saw_empty_class: bool,
    depth: usize,
    work: usize,
    /// The name of each capturing group so far.
    groups: Vec<Option<&'a str>>,
    /// The name or number in each backreference so far.
    references: Vec<&'a str>,
    /// The length of `rest` before and after each name, and each number of a backreference.
    labels: Vec<(usize, usize)>,
    /// The source in ECMA-262's syntax, up to the start of `uncopied`.
    respelt: String,
    uncopied: &'a str,
}

impl<'a> Parser<'a> {
    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn take(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    pub fn take_while(&mut self, wanted: fn(char) -> bool) -> &'a str {
        let taken;
        let end = self.rest.find(|next| !wanted(next)).unwrap_or(self.rest.len());
        (taken, self.rest) = self.rest.split_at(end);
        taken
    }

    fn label(&mut self, wanted: fn(char) -> bool) -> &'a str {
        let (before, label) = (self.rest.len(), self.take_while(wanted));
        self.labels.push((before, self.rest.len()));
        label
    }

    /// Puts `text` in the place of what has been read since `start` was the rest.
    fn respell(&mut self, start: &str, text: &str) {
        self.respelt.extend([&self.uncopied[..self.uncopied.len() - start.len()], text]);
        self.uncopied = self.rest;
    }

    /// `set`, widened if case is being ignored.
    pub fn cased(&mut self, set: Set) -> Parsed<Set> {
        if !self.flags.ignore_case {
            return self.charge(set);
        }
        self.work += set
            .ranges()
            .iter()
            .map(|&(first, last)| last as usize - first as usize + 1)
            .sum::<usize>()
            .min(1 << 17);
        self.charge(set).map(|set| unicode::folded(&set))
    }

    /// Counts `set` towards [`MAX_WORK`].
    pub fn charge(&mut self, set: Set) -> Parsed<Set> {
        self.work += 32 + 8 * set.ranges().len();
        if self.work > MAX_WORK {
            return Err("the pattern has too many large classes of characters".into());
        }
        Ok(set)
    }

    fn pattern(&mut self) -> Parsed<Expr> {
        // A leading `(?i)` is not ECMA-262, but every engine that has it gives it one meaning.
        let source = self.rest;
        if !(self.eat("(?") && self.modifiers() && self.eat(")")) {
            (self.rest, self.flags) = (source, Flags::default());
        }
        let root = self.choice()?;
        if self.eat(")") {
            return Err(r"this `)` closes no group; write `\)` for the character".into());
        }
        Ok(root)
    }

    fn choice(&mut self) -> Parsed<Expr> {
        let mut branches = vec![self.sequence()?];
        while self.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(if branches.len() == 1 { branches.remove(0) } else { Expr::Choice(branches) })
    }

    fn sequence(&mut self) -> Parsed<Expr> {
        let mut terms = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            terms.push(self.term()?);
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { Expr::Sequence(terms) })
    }

    fn term(&mut self) -> Parsed<Expr> {
        if let Some(assertion) = self.assertion() {
            return Ok(Expr::Assert(assertion));
        }
        if self.counts()?.is_some() {
            return Err(r"there is nothing to repeat; put `\` before a literal `*+?{`".into());
        }
        let first_group = self.groups.len();
        let body = self.atom()?;
        let Some((min, max)) = self.counts()? else { return Ok(body) };
        if self.eat("+") {
            return Err("ECMA-262 has no possessive quantifiers; remove the last `+`".into());
        }
        let (lazy, groups) = (self.eat("?"), first_group..self.groups.len());
        Ok(Expr::Repeat(Box::new(Repeat { body, min, max, lazy, groups })))
    }

    fn assertion(&mut self) -> Option<Assertion> {
        let start = self.rest;
        for (python, plain, in_lines, assertion) in [
            (r"\A", "^", r"(?<![\s\S])", Assertion::After(CharKind::EDGE)),
            (r"\Z", "$", r"(?![\s\S])", Assertion::Before(CharKind::EDGE)),
            (r"\z", "$", r"(?![\s\S])", Assertion::Before(CharKind::EDGE)),
        ] {
            if self.eat(python) {
                self.respell(start, if self.flags.multiline { in_lines } else { plain });
                return Some(assertion);
            }
        }
        let edge = if self.flags.multiline { CharKind::LINE } else { CharKind::EDGE };
        let word = if self.flags.ignore_case { CharKind::FOLDED_WORD } else { CharKind::WORD };
        [
            ("^", Assertion::After(edge)),
            ("$", Assertion::Before(edge)),
            (r"\b", Assertion::Boundary(word)),
            (r"\B", Assertion::NoBoundary(word)),
        ]
        .into_iter()
        .find_map(|(text, assertion)| self.eat(text).then_some(assertion))
    }

    /// Reads a quantifier, if one is next.
    fn counts(&mut self) -> Parsed<Option<(u32, Option<u32>)>> {
        let start = self.rest;
        match self.take() {
            Some('*') => return Ok(Some((0, None))),
            Some('+') => return Ok(Some((1, None))),
            Some('?') => return Ok(Some((0, Some(1)))),
            Some('{') => {
                let min = self.count();
                let max = if self.eat(",") { self.count() } else { min };
                match (min, max, self.eat("}")) {
                    (Some(min), Some(max), true) if min > max => {
                        return Err(format!("the counts in `{{{min},{max}}}` are out of order"));
                    }
                    (Some(min), _, true) => return Ok(Some((min, max))),
                    (None, Some(max), true) => {
                        return Err(format!("ECMA-262 has no `{{,{max}}}`; write `{{0,{max}}}`"));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        self.rest = start;
        Ok(None)
    }

    fn count(&mut self) -> Option<u32> {
        let digits = self.take_while(|next| next.is_ascii_digit());
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX))
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let start = self.rest;
        if self.eat("(?P=") {
            let name = self.group_name("", ")")?;
            self.respell(start, &format!(r"\k<{name}>"));
            return Ok(self.refer_to(name));
        }
        let set = match self.take() {
            Some('(') => return self.group(),
            Some('[') => self.class()?,
            Some('.') if self.flags.dot_all => set::complement(&Set::default()),
            Some('.') => set::complement(&set::line_terminators()),
            Some('\\') => {
                if let Some(backreference) = self.backreference()? {
                    return Ok(backreference);
                }
                let set = self.escape()?.into_set();
                self.cased(set)?
            }
            Some(']') if self.saw_empty_class => {
                return Err(
                    r"in ECMA-262 `[]` and `[^]` are whole classes; write a literal `]` as `\]`"
                        .into(),
                );
            }
            Some(literal) => self.cased(set::range(literal.into(), literal.into()))?,
            None => return Err("the pattern ends too soon".into()),
        };
        Ok(Expr::Char(set))
    }

    /// Reads what follows a `(`.
    fn group(&mut self) -> Parsed<Expr> {
        let outer_flags = self.flags;
        let looks =
            [("?=", false, false), ("?!", false, true), ("?<=", true, false), ("?<!", true, true)];
        let node =
            if let Some((_, behind, negated)) = looks.into_iter().find(|look| self.eat(look.0)) {
                Expr::Look { behind, negated, body: Box::new(self.group_body()?) }
            } else if ["?<", "?P<"].iter().any(|it| self.rest.starts_with(it))
                || !self.rest.starts_with('?')
            {
                let start = self.rest;
                let is_named = self.eat("?P") || self.eat("?");
                self.respell(start, if is_named { "?" } else { "" });
                let name = if is_named { Some(self.group_name("<", ">")?) } else { None };
                self.groups.push(name);
                Expr::Capture { group: self.groups.len() - 1, body: Box::new(self.group_body()?) }
            } else {
                let opening = self.rest;
                if !(self.eat("?") && self.modifiers() && self.eat(":")) {
                    return Err(foreign_group(opening).into());
                }
                self.group_body()?
            };
        self.flags = outer_flags;
        Ok(node)
    }

    fn group_body(&mut self) -> Parsed<Expr> {
        if self.depth == MAX_DEPTH {
            return Err(format!("groups are nested more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let body = self.choice()?;
        self.depth -= 1;
        if !self.eat(")") {
            return Err(r"a `(` is never closed; write `\(` for the character".into());
        }
        Ok(body)
    }

    /// Applies flags such as `i-s`, and tells whether they were well formed.
    fn modifiers(&mut self) -> bool {
        let letters = self.take_while(|next| "ims-".contains(next));
        let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
        let Flags { ignore_case, multiline, dot_all } = &mut self.flags;
        for (letter, flag) in [('i', ignore_case), ('m', multiline), ('s', dot_all)] {
            *flag = (*flag || on.contains(letter)) && !off.contains(letter);
        }
        letters != "-" && "ims-".chars().all(|letter| letters.matches(letter).count() < 2)
    }

    fn group_name(&mut self, open: &str, close: &str) -> Parsed<&'a str> {
        let opened = self.eat(open);
        let name = self.label(|next| next.is_alphanumeric() || "_$".contains(next));
        if opened && name.starts_with(|first: char| !first.is_numeric()) && self.eat(close) {
            Ok(name)
        } else {
            Err(format!("expected a group's name, such as `{open}year{close}`"))
        }
    }

    /// Reads a backreference, if one follows the `\`.
    fn backreference(&mut self) -> Parsed<Option<Expr>> {
        let name = if self.eat("k") {
            self.group_name("<", ">")?
        } else if self.rest.starts_with(|next| matches!(next, '1'..='9')) {
            self.label(|next| next.is_ascii_digit())
        } else {
            return Ok(None);
        };
        Ok(Some(self.refer_to(name)))
    }

    fn refer_to(&mut self, name: &'a str) -> Expr {
        let reference = self.references.len();
        self.references.push(name);
        Expr::Backreference { reference, ignore_case: self.flags.ignore_case }
    }

    fn groups_called(&self, name: &str) -> Parsed<Vec<usize>> {
        let all = 0..self.groups.len();
        let groups: Vec<_> = match name.parse::<usize>() {
            Ok(number) => all.skip(number - 1).take(1).collect_vec(),
            Err(_) => all.filter(|&group| self.groups[group] == Some(name)).collect_vec(),
        };
        if groups.is_empty() {
            return Err(format!("a backreference names group `{name}`, which does not exist"));
        }
        Ok(groups)
    }
}

/// Advice on a group whose `opening` is `?` and something that ECMA-262 lacks.
fn foreign_group(opening: &str) -> &'static str {
    match opening.as_bytes() {
        [_, b'P' | b'\'', ..] => "ECMA-262 writes a named group as `(?<name>...)`",
        [_, b'>', ..] => "ECMA-262 has no atomic groups; write `(?:...)`",
        [_, b'#', ..] => "ECMA-262 has no comments; remove the `(?#...)`",
        [_, b'a'..=b'z' | b'-', ..] => {
            "the flags are `i`, `m` and `s`, as `(?i:...)`, or as `(?i)` at the very start"
        }
        _ => "`(?` must be followed by `:`, `=`, `!`, `<=`, `<!` or `<name>`",
    }
}
