//! Which faults an allowed repair might fix. A kind that is not listed here might fix any.

use crate::check::mistakes::TOOL_NAME;
use crate::check::{Options, RepairKind};

/// These change only the call as a whole, or take out a member that the validator can recognise.
const NARROW: [RepairKind; 4] = [
    RepairKind::EmptyCall,
    RepairKind::DoubleEncoded,
    RepairKind::NullAsAbsent,
    RepairKind::DroppedKey,
];
const OF_SYNTAX: [RepairKind; 8] = [
    RepairKind::CodeFence,
    RepairKind::TrailingComma,
    RepairKind::RawWhitespace,
    RepairKind::RepeatedCall,
    RepairKind::PythonLiteral,
    RepairKind::ControlToken,
    RepairKind::Placeholder,
    RepairKind::ExtraBracket,
];
const OF_VALUES: [RepairKind; 8] = [
    RepairKind::Stringified,
    RepairKind::KeySpelling,
    RepairKind::EnumSpelling,
    RepairKind::WrappedCall,
    RepairKind::UnquotedDigits,
    RepairKind::ScalarForList,
    RepairKind::ListForScalar,
    RepairKind::QuotedNull,
];

/// Whether text that is not JSON might be repaired.
pub(super) fn repairs_syntax(options: &Options) -> bool {
    options.allows_other_than(&[&NARROW, &OF_VALUES])
}

/// Whether a key, or a value's type or spelling, might be changed.
pub(super) fn repairs_values(options: &Options) -> bool {
    options.allows_other_than(&[&NARROW, &OF_SYNTAX])
}

/// Whether the member `key` of the call itself might be taken out, whatever it holds.
pub(super) fn may_remove(options: &Options, key: &str) -> bool {
    options.drops(key) || key == TOOL_NAME && options.allows(RepairKind::WrappedCall)
}
