//! Which call a streamed piece belongs to: by its id first, and by its index second. Servers reuse,
//! change and leave out both, so a name or a new object after whole arguments counts too.

use crate::decode::Part;
use crate::json::write::list;
use crate::provider::wire::{ObjectBuilder, StreamState, StreamedCall, WireError, WireResult};

/// In the same order as the calls of the `StreamState`.
#[derive(Debug, Default)]
pub(super) struct Calls {
    all: Vec<Call>,
    /// The call that each index last stood for. `None` if a piece's id has contradicted it.
    owners: Vec<(u64, Option<usize>)>,
    latest: Option<usize>,
}

#[derive(Debug, Default)]
struct Call {
    index: u64,
    outer: ObjectBuilder,
    function: ObjectBuilder,
    custom: ObjectBuilder,
    /// Its name has come again with no id, which may be the start of another call.
    is_renamed: bool,
    /// The call before it, which it may only repeat.
    may_repeat: Option<usize>,
    /// A call with no arguments, which this one may only be the rest of.
    displaced: Option<usize>,
}

/// One item of a chunk's `tool_calls`. What it lacks is empty.
struct Piece<'e> {
    index: Option<u64>,
    id: &'e str,
    name: &'e str,
    has_type: bool,
    arguments: Part<'e>,
}

impl Piece<'_> {
    fn opens_an_object(&self) -> bool {
        let text = self.arguments.as_str();
        text.map_or(self.arguments.is_object(), |text| text.trim_ascii_start().starts_with('{'))
    }
}

impl Calls {
    /// Takes a piece. Gives its call if another like it would only add to that call's arguments.
    pub fn push(&mut self, delta: Part<'_>, state: &mut StreamState) -> WireResult<Option<usize>> {
        let (function, custom) = (delta.get("function"), delta.get("custom"));
        if !function.is_present() && !delta.either("name", "arguments").is_empty() {
            return Err(WireError::missing("function", delta));
        }
        let piece = Piece {
            index: delta.get("index").index(),
            id: delta.get("id").word(),
            name: function.present().unwrap_or(custom).get("name").word(),
            has_type: delta.get("type").is_present(),
            arguments: function.get("arguments"),
        };
        let (number, known) = (self.route(&piece, state)?, state.calls.len());
        let number = number.map_or_else(|| self.open(&piece, state), Ok)?;
        self.note_owner(piece.index, number);
        self.latest = Some(number);

        let (call, streamed) = (&mut self.all[number], state.change(number));
        if streamed.id.is_empty() || streamed.name.is_empty() && !piece.id.is_empty() {
            piece.id.clone_into(&mut streamed.id);
        }
        // A name may come in pieces, or whole with every piece, or as far as it has got.
        match piece.name.strip_prefix(&streamed.name) {
            Some(rest) => streamed.name.push_str(rest),
            None => streamed.name.push_str(piece.name),
        }
        streamed.arguments.push(piece.arguments);
        streamed.is_foreign |= custom.is_present();
        call.outer.update(delta, &["index", "id", "type", "function", "custom"]);
        call.function.append_all(function, &["name", "arguments"]);
        call.custom.append_all(custom, &["name"]);
        if !piece.arguments.is_empty() {
            call.is_renamed = false;
            let is_anonymous = piece.id.is_empty() && number < known;
            let lost_this = |&displaced: &usize| {
                let (other, own) = (&state.calls[displaced], &state.calls[number]);
                match other.arguments.is_blank() {
                    true => is_anonymous || other.name == own.name && !own.arguments.is_void(),
                    // Where this call's `{}` was a placeholder, so may that one's be.
                    false => is_anonymous && own.arguments.joined().starts_with("{}"),
                }
            };
            if let Some(displaced) = call.displaced.filter(lost_this) {
                state.change(displaced).may_have_lost_fragments = true;
            }
        }
        let is_plain = piece.name.is_empty()
            && !piece.arguments.is_empty()
            && piece.index.is_some()
            && (piece.id.is_empty() || piece.id == state.calls[number].id)
            && custom.is_empty()
            && function.members().all(|it| it.is_empty() || it.span() == piece.arguments.span());
        Ok(is_plain.then_some(number))
    }

    /// Takes the calls of a whole message. They add to what has come of them.
    pub fn confirm(&mut self, calls: Part<'_>, state: &mut StreamState) -> WireResult {
        let known = self.all.len();
        for (position, sent) in calls.items().enumerate() {
            let id = sent.get("id").word();
            let is_it = |&number: &usize| match state.calls[number].id.as_str() {
                own if own.is_empty() || id.is_empty() => number == position,
                own => own == id,
            };
            match (0..known).find(is_it) {
                Some(number) => {
                    state.change(number).arguments.confirm(sent.get("function").get("arguments"))?
                }
                None => {
                    self.latest = None;
                    self.push(sent, state)?;
                }
            }
        }
        Ok(())
    }

    /// The call that `piece` goes on with, or `None` if it starts one.
    fn route(&mut self, piece: &Piece<'_>, state: &mut StreamState) -> WireResult<Option<usize>> {
        let has_id = |&number: &usize| !piece.id.is_empty() && state.calls[number].id == piece.id;
        let with_id = (0..self.all.len()).rev().filter(has_id);
        let by_id = with_id.clone().find(|&it| Some(self.all[it].index) == piece.index);
        let by_id = by_id.or(with_id.clone().next());
        let Some(number) = by_id.map_or_else(|| self.by_index(piece, state), |it| Ok(Some(it)))?
        else {
            return Ok(None);
        };
        let (call, streamed) = (&mut self.all[number], state.change(number));
        let is_new_id = by_id.is_none() && !piece.id.is_empty() && !streamed.id.is_empty();
        let has_moved = piece.index.is_some_and(|index| index != call.index);
        let is_another = if streamed.name.is_empty() {
            is_new_id && !streamed.arguments.is_blank() && piece.opens_an_object()
        } else if piece.name.is_empty() {
            (is_new_id || call.is_renamed && piece.opens_an_object())
                && streamed.arguments.is_whole()
        } else if piece.name != streamed.name {
            let is_marked =
                (piece.has_type || !piece.id.is_empty()) && !piece.name.starts_with(&streamed.name);
            is_new_id || is_marked || has_moved || !streamed.arguments.is_blank()
        } else if is_new_id {
            !is_mid_arguments(streamed) || piece.arguments.is_empty() || piece.opens_an_object()
        } else if by_id.is_some() {
            has_moved
                && streamed.arguments.is_whole()
                && (piece.arguments.is_empty() || piece.opens_an_object())
        } else {
            call.is_renamed = true;
            piece.opens_an_object() && streamed.arguments.is_whole()
        };
        Ok((!is_another).then_some(number))
    }

    fn by_index(&self, piece: &Piece<'_>, state: &mut StreamState) -> WireResult<Option<usize>> {
        let is_anonymous = piece.id.is_empty() && piece.name.is_empty();
        let (owner, is_unclear) = if piece.index.is_some() {
            let owner = self.owner(piece.index);
            (owner.flatten(), owner == Some(None))
        } else {
            let mut others = (0..self.all.len()).filter(|&it| Some(it) != self.latest);
            (self.latest, is_anonymous && others.any(|it| is_mid_arguments(state.change(it))))
        };
        if is_unclear && is_anonymous && !piece.arguments.is_empty() {
            return Err(WireError::malformed("a fragment of arguments could belong to two calls"));
        }
        Ok(owner)
    }

    fn open(&mut self, piece: &Piece<'_>, state: &mut StreamState) -> WireResult<usize> {
        let before =
            if piece.index.is_some() { self.owner(piece.index).flatten() } else { self.latest };
        let may_repeat = before.filter(|&it| piece.id.is_empty() && self.all[it].is_renamed);
        let inherited =
            may_repeat.filter(|_| piece.name.is_empty()).map(|it| state.calls[it].name.clone());
        let loses_id =
            self.latest.filter(|&it| piece.id.is_empty() && !state.calls[it].id.is_empty());
        let displaced = before.or(loses_id).filter(|&it| state.calls[it].arguments.is_void());
        let index = piece.index.or(self.latest.map(|it| self.all[it].index)).unwrap_or(0);
        let number = state.open(piece.id, inherited.as_deref().unwrap_or(""))?;
        self.all.push(Call { index, may_repeat, displaced, ..Call::default() });
        Ok(number)
    }

    fn owner(&self, index: Option<u64>) -> Option<Option<usize>> {
        self.owners.iter().find(|(it, _)| Some(*it) == index).map(|&(_, owner)| owner)
    }

    fn note_owner(&mut self, index: Option<u64>, number: usize) {
        let Some(index) = index else { return };
        let (is_own, is_full) =
            (self.all[number].index == index, self.owners.len() > 4 * self.all.len());
        match self.owners.iter_mut().find(|(it, _)| *it == index) {
            Some((_, owner)) if *owner == Some(number) => {}
            Some((_, owner)) => *owner = is_own.then_some(number),
            // An index that moves on with every piece need not be remembered.
            None if is_full && !is_own => {}
            None => self.owners.push((index, Some(number))),
        }
    }

    /// The message's `tool_calls`, if it has any.
    pub fn end(self, state: &StreamState) -> Option<String> {
        let streamed = &state.calls;
        let is_real = |(call, own): &(Call, &StreamedCall)| {
            let repeats = |other: usize| {
                streamed[other].name == own.name
                    && streamed[other].arguments.settled() == own.arguments.settled()
            };
            !own.name.is_empty() && !call.may_repeat.is_some_and(repeats)
        };
        let mut calls: Vec<_> = self.all.into_iter().zip(streamed).filter(is_real).collect();
        calls.sort_by_key(|(call, _)| call.index);
        (!calls.is_empty()).then(|| list(calls.into_iter().map(|(call, own)| call.end(own))))
    }
}

fn is_mid_arguments(call: &mut StreamedCall) -> bool {
    !call.arguments.is_void() && !call.arguments.is_whole()
}

impl Call {
    fn end(self, streamed: &StreamedCall) -> String {
        let Self { mut outer, function, custom, .. } = self;
        let (kind, mut inner) =
            if streamed.is_foreign { ("custom", custom) } else { ("function", function) };
        inner.set_text("name", &streamed.name);
        if !streamed.is_foreign {
            inner.set("arguments", streamed.arguments.as_string());
        }
        outer.set_text("id", &streamed.id);
        outer.set_text("type", kind);
        outer.set_with(kind, |json| inner.end_after(json));
        outer.end()
    }
}
