//! Walks an old and a new schema side by side, and puts each difference in words. It gives no verdicts.

mod branches;
mod edit;
mod keywords;
mod meetings;
mod nodes;
mod notes;
mod parts;
mod unions;
mod walk;

pub use edit::Edit;
pub use meetings::Meetings;
pub use nodes::find;
pub use notes::annotations;
