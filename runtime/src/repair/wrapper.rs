//! Takes a call out from under a key that the model copied from an envelope or from the schema.

use super::RepairKind;
use super::alternatives::{self, Alternative};
use super::repairer::Repairer;
use super::spelling::is_respelling;
use crate::check::mistakes::{TOOL_NAME, WRAPPERS};
use crate::json::{Instance, Kinds, Limit, View, push_key};
use crate::schema::NodeId;

impl Repairer<'_> {
    /// Writes the call that `outer` only wraps, and says whether it did.
    pub fn unwrap_call(
        &mut self,
        outer: Instance<'_>,
        alternatives: &[Alternative],
    ) -> Result<bool, Limit> {
        if self.depth > 0 || self.is_unwrapped || !self.options.allows(RepairKind::WrappedCall) {
            return Ok(false);
        }
        let has_room = outer.len() <= 2 || self.options.drops_any();
        if !(has_room && outer.members().any(|(key, _)| WRAPPERS.contains(&key.text()))) {
            return Ok(false);
        }
        let reach = alternatives::reach(self.graph, alternatives);
        let (dropped, kept): (Vec<_>, Vec<_>) =
            outer.members().partition(|(key, _)| self.drops(&reach, key.text()));
        let Some((key, call)) = self.wrapped(&kept, &reach) else { return Ok(false) };
        if self.is_invalid_entry(outer, alternatives, key.text(), call)? {
            return Ok(false);
        }
        let start = self.out.len();
        self.tentatively(|this| {
            for (key, _) in dropped {
                push_key(&mut this.pointer, key.text());
                this.note(RepairKind::DroppedKey)?;
                this.pointer.clear();
            }
            this.note(RepairKind::WrappedCall)?;
            this.is_unwrapped = true;
            this.value(call, alternatives)?;
            Ok(this.out[start..].starts_with('{'))
        })
    }

    /// Whether `key` may hold an object, as in a map, and `value` is refused there. It may then be an
    /// entry with a mistake in it, whose key would be lost.
    fn is_invalid_entry(
        &mut self,
        outer: Instance<'_>,
        given: &[Alternative],
        key: &str,
        value: Instance<'_>,
    ) -> Result<bool, Limit> {
        for alternative in alternatives::expand(&mut self.evaluator(), given, outer)?.iter() {
            if let Some(nodes) = alternatives::of_member(&mut self.evaluator(), alternative, key)?
                && self.graph.passing_kinds(&nodes).overlaps(Kinds::OBJECT)
                && !self.evaluator().accepts(&nodes, value)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A wrapper and its value, if `members` have nothing else that the tool could take.
    fn wrapped<'t>(
        &self,
        members: &[(Instance<'t>, Instance<'t>)],
        reach: &[NodeId],
    ) -> Option<(Instance<'t>, Instance<'t>)> {
        let is_own = |key: &str| self.graph.declared(reach).any(|name| is_respelling(key, name));
        let ((key, call), name) = match *members {
            [only] => (only, None),
            [(key, name), other] | [other, (key, name)] if key.text() == TOOL_NAME => {
                (other, Some(name))
            }
            _ => return None,
        };
        // Where the tool takes a `name` too, the outer one could be that, unless the call has its own.
        let names_the_tool = |name: Instance<'_>| {
            matches!(name.view(), View::String(name) if Some(name) == self.schema.tool)
                && (call.has(TOOL_NAME) || !is_own(TOOL_NAME))
        };
        (WRAPPERS.contains(&key.text()) && !is_own(key.text()) && name.is_none_or(names_the_tool))
            .then_some((key, call))
    }
}
