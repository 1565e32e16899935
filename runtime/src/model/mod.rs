//! The tool model.

/// A tool.
#[derive(Debug, Clone)]
pub struct ToolInfo {}

impl ToolInfo {
    pub(crate) fn from_spec(_spec: &crate::toolset::ToolSpec) -> Self {
        unimplemented!()
    }
}
