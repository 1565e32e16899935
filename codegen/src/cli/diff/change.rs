//! What the comparison finds, as data.

/// The gravest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Breaking,
    Undecided,
    Compatible,
}

/// What a change is about.
#[derive(Clone, Copy, PartialEq, Eq)]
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

pub struct Change {
    pub tool: String,
    pub subject: Subject,
    pub verdict: Verdict,
    /// A JSON pointer into the arguments, with `*` for any item or undeclared member.
    pub place: String,
    /// One line, in which the schemas' own text is escaped and cut short.
    pub words: String,
    /// Arguments, or for [`Subject::Output`] a result.
    pub witness: Option<Witness>,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Breaking, Self::Undecided, Self::Compatible];

    pub fn name(self) -> &'static str {
        match self {
            Self::Breaking => "breaking",
            Self::Undecided => "undecided",
            Self::Compatible => "compatible",
        }
    }
}

impl Subject {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Arguments => "arguments",
            Self::Default => "default",
            Self::Description => "description",
            Self::Annotation => "annotation",
            Self::Output => "output",
            Self::Strict => "strict",
            Self::Size => "size",
        }
    }
}

impl Change {
    /// A change of the tool as a whole, which refuses no call.
    pub fn harmless(tool: &str, subject: Subject, words: String) -> Self {
        let (tool, place) = (tool.to_owned(), String::new());
        Self { tool, subject, verdict: Verdict::Compatible, place, words, witness: None }
    }
}
