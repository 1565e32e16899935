//! What the comparison finds, as data.

/// The most serious comes first. Reports show these names, and those of [`Subject`], in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Breaking,
    Undecided,
    Compatible,
}

/// What a change is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Added,
    Removed,
    Arguments,
    Default,
    Description,
    Annotation,
    Output,
    Strict,
    Size,
}

/// A value that one side accepts and the other refuses.
#[derive(Clone, PartialEq)]
pub struct Witness {
    /// As JSON.
    pub text: String,
    /// Why the other side refuses it.
    pub refusal: String,
}

/// What a search for a witness comes to.
#[derive(Clone, PartialEq)]
pub enum Finding {
    Witness(Witness),
    /// It is proved that there is no witness.
    Proof,
    Unknown,
}

pub struct Change {
    pub subject: Subject,
    /// A JSON pointer into the arguments, with `*` for any item or undeclared member.
    pub place: String,
    /// One line, in which the schemas' own text is escaped and cut short.
    pub message: String,
    /// Its witness is arguments, or for [`Subject::Output`] a result.
    pub finding: Finding,
}

impl Change {
    /// A change of the tool as a whole, which refuses no call.
    pub fn harmless(subject: Subject, message: impl Into<String>) -> Self {
        Self { subject, place: String::new(), message: message.into(), finding: Finding::Proof }
    }

    pub fn verdict(&self) -> Verdict {
        match self.finding {
            Finding::Proof => Verdict::Compatible,
            // An output that allows more refuses no call. Whether it troubles those who read it is undecided.
            Finding::Witness(_) if self.subject != Subject::Output => Verdict::Breaking,
            _ => Verdict::Undecided,
        }
    }
}
