//! Walks an old and a new schema side by side, and puts each difference in words. It gives no verdicts.

mod branches;
mod children;
mod nodes;
mod notes;
mod patch;
mod unions;
mod walk;

pub use nodes::find;
pub use notes::annotations;
pub use patch::NodePairs;
