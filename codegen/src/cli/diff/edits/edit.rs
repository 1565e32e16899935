//! One difference between two schemas.

use toolcast_core::schema::Node;

use super::super::change::Subject;

/// Makes one edit to the old node, which comes first, after the example of the new.
pub type Apply = Box<dyn Fn(&mut Node, &Node)>;

pub struct Edit {
    pub subject: Subject,
    pub place: String,
    pub words: String,
    /// There is none for an annotation.
    pub patch: Option<Patch>,
}

pub struct Patch {
    /// An index into the walk's meetings.
    pub meeting: usize,
    /// How many edits were found before it.
    pub rank: usize,
    pub apply: Apply,
}
