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
#[derive(Clone)]
pub struct Witness {
    /// As JSON.
    pub text: String,
    /// Why the other side refuses it.
    pub refusal: String,
}

/// What a search for a witness comes to.
#[derive(Clone)]
pub enum Finding {
    Witness(Witness),
    /// It is proved that there is no witness.
    Proof,
    Unknown,
}

pub struct Change {
    pub tool: String,
    pub subject: Subject,
    pub verdict: Verdict,
    /// A JSON pointer into the arguments, with `*` for any item or undeclared member.
    pub place: String,
    /// One line, in which the schemas' own text is escaped and cut short.
    pub message: String,
    /// Arguments, or for [`Subject::Output`] a result.
    pub witness: Option<Witness>,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Breaking, Self::Undecided, Self::Compatible];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Subject {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Change {
    /// A change of the tool as a whole, which refuses no call.
    pub fn harmless(tool: &str, subject: Subject, message: String) -> Self {
        let (tool, place) = (tool.to_owned(), String::new());
        Self { tool, subject, verdict: Verdict::Compatible, place, message, witness: None }
    }

    pub fn with_finding(self, finding: Finding) -> Self {
        match finding {
            Finding::Witness(it) => Self { verdict: Verdict::Breaking, witness: Some(it), ..self },
            Finding::Proof => Self { verdict: Verdict::Compatible, ..self },
            Finding::Unknown => Self { verdict: Verdict::Undecided, ..self },
        }
    }
}
