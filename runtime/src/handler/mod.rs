//! What a handler takes and gives.

/// The circumstances of one call.
#[derive(Debug, Default)]
pub struct Context {}

/// A tool's result.
#[derive(Debug)]
pub struct Reply {}

impl Reply {
    /// Serialises `value`, once.
    pub fn json<T: serde::Serialize + ?Sized>(_value: &T) -> Result<Self, ToolError> {
        unimplemented!()
    }
}

/// A tool's failure.
#[derive(Debug)]
pub struct ToolError {}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for ToolError {
    fn from(_: E) -> Self {
        Self {}
    }
}
