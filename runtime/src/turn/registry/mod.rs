//! Tools that are known only at run time. A closure never sees arguments that break its schema.

mod arguments;
mod entry;
mod error;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use arguments::FromArguments;
pub(super) use entry::Job;
use entry::{Closure, Entry};
pub use error::RegistryError;

use crate::check::{CallError, Options};
use crate::provider::{Definitions, DefinitionsBuilder, DefinitionsError, Provider};
use crate::schema::Reading;
use crate::tool::{Arguments, Context, Reply, ToolError, ToolInfo, ToolSpec};

/// Tools that are known only at run time, each a typed closure. Clones share the closures.
///
/// ```
/// use toolcast_runtime::{Context, ParameterInfo, Registry, Reply, ToolInfo};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Greet {
///     name: String,
/// }
///
/// let info = ToolInfo::new("greet", "Greets someone")
///     .with_params([("name", ParameterInfo::string().required())]);
/// let mut registry = Registry::new();
/// registry.register_with(info, |args: Greet, _| Ok(format!("Hello, {}", args.name).into()))?;
///
/// let context = Context::new();
/// assert_eq!(registry.invoke("greet", r#"{"name":"Ada"}"#, &context)?, Reply::text("Hello, Ada"));
/// assert!(registry.invoke("greet", r#"{"name":"Ada","loud":true}"#, &context).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Registry {
    entries: BTreeMap<String, Arc<Entry>>,
    reading: Reading,
}

impl Registry {
    /// A registry with no tools.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how the schemas of tools that are added from now on are read. It starts as strict.
    /// Another server's tools usually want [`Reading::Standard`], which leaves open objects open.
    pub fn set_reading(&mut self, reading: Reading) {
        self.reading = reading;
    }

    /// Adds the tool that the generated `Args` type `A` belongs to, with its name and schema.
    ///
    /// # Errors
    /// The name is taken.
    pub fn register<A: Arguments>(
        &mut self,
        tool: impl Fn(A, &Context) -> Result<Reply, ToolError> + Send + Sync + 'static,
    ) -> Result<(), RegistryError> {
        self.insert(Entry::generated(Closure::Blocking(Arc::new(tool))))
    }

    /// Like [`register`](Self::register), for an async closure. It is cloned for each call, so
    /// keep state that calls share in an `Arc`.
    ///
    /// # Errors
    /// The name is taken.
    pub fn register_async<A: Arguments, F>(
        &mut self,
        tool: impl FnOnce(A, Context) -> F + Clone + Send + Sync + 'static,
    ) -> Result<(), RegistryError>
    where
        F: Future<Output = Result<Reply, ToolError>> + Send + 'static,
    {
        self.insert(Entry::generated(boxed(tool)))
    }

    /// Adds a tool whose arguments are any type that is `Serialize` and `Deserialize`.
    ///
    /// Arguments must pass the schema of `info`, and `A` then gets all of them: a call is refused
    /// if `A` would [drop or change](FromArguments) any part of it. The schema's defaults are not
    /// filled in. A reply must pass the `outputSchema` among the tool's
    /// [extra members](ToolInfo::extra), if it has one.
    ///
    /// # Errors
    /// The name is taken, or the schema holds something that cannot be enforced here.
    pub fn register_with<A: FromArguments<Kind>, Kind: 'static>(
        &mut self,
        info: ToolInfo,
        tool: impl Fn(A, &Context) -> Result<Reply, ToolError> + Send + Sync + 'static,
    ) -> Result<(), RegistryError> {
        self.insert(Entry::described(info, self.reading, Closure::Blocking(Arc::new(tool)))?)
    }

    /// Like [`register_with`](Self::register_with), for an async closure. It is cloned for each call, so
    /// keep state that calls share in an `Arc`.
    ///
    /// # Errors
    /// The name is taken, or the schema holds something that cannot be enforced here.
    pub fn register_async_with<A: FromArguments<Kind>, Kind: 'static, F>(
        &mut self,
        info: ToolInfo,
        tool: impl FnOnce(A, Context) -> F + Clone + Send + Sync + 'static,
    ) -> Result<(), RegistryError>
    where
        F: Future<Output = Result<Reply, ToolError>> + Send + 'static,
    {
        self.insert(Entry::described(info, self.reading, boxed(tool))?)
    }

    /// Removes a tool, and says whether it was there.
    pub fn remove(&mut self, name: &str) -> bool {
        self.entries.remove(name).is_some()
    }

    /// Whether a tool has that name.
    pub fn contains(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    /// The tools, sorted by name.
    pub fn tools(&self) -> impl ExactSizeIterator<Item = &ToolInfo> {
        self.entries.values().map(|entry| &entry.info)
    }

    /// The tools as `provider` takes them. [`DefinitionsBuilder::registry`] has more choices.
    ///
    /// # Errors
    /// As [`DefinitionsBuilder::build`].
    pub fn definitions(&self, provider: Provider) -> Result<Definitions, DefinitionsError> {
        Definitions::builder(provider).registry(self).build()
    }

    /// Decodes `arguments` and calls the tool.
    ///
    /// # Errors
    /// The tool is unknown, the arguments are refused, or the tool fails. An async tool is a fatal
    /// error here.
    pub fn invoke(
        &self,
        name: &str,
        arguments: &str,
        context: &Context,
    ) -> Result<Reply, ToolError> {
        self.entry(name)?.invoke(arguments, context)
    }

    /// Decodes `arguments` and calls the tool, async or not.
    ///
    /// # Errors
    /// The tool is unknown, the arguments are refused, or the tool fails.
    pub async fn invoke_async(
        &self,
        name: &str,
        arguments: &str,
        context: &Context,
    ) -> Result<Reply, ToolError> {
        let (job, _) = self.entry(name)?.decode(arguments, &Options::new(), false)?;
        job.run_async(context).await
    }

    /// The generated tool that is registered as `name`.
    pub(crate) fn spec(&self, name: &str) -> Option<&'static ToolSpec> {
        self.get(name)?.spec
    }

    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(name).map(Arc::as_ref)
    }

    #[inline]
    fn entry(&self, name: &str) -> Result<&Entry, CallError> {
        self.get(name).ok_or_else(|| {
            CallError::unknown_tool(name, &self.tools().map(ToolInfo::name).collect::<Vec<_>>())
        })
    }

    pub(crate) fn merge(&mut self, other: &Self) -> Result<(), RegistryError> {
        other.entries.values().try_for_each(|entry| self.insert(Arc::clone(entry)))
    }

    fn insert(&mut self, entry: impl Into<Arc<Entry>>) -> Result<(), RegistryError> {
        let entry = entry.into();
        if self.contains(entry.info.name()) {
            return Err(RegistryError::duplicate(entry.info.name()));
        }
        self.entries.insert(entry.info.name().into(), entry);
        Ok(())
    }
}

fn boxed<A, F: Future<Output = Result<Reply, ToolError>> + Send + 'static>(
    tool: impl FnOnce(A, Context) -> F + Clone + Send + Sync + 'static,
) -> Closure<A> {
    Closure::Async(Arc::new(move |arguments, context| Box::pin(tool.clone()(arguments, context))))
}

impl fmt::Debug for Registry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.entries.keys()).finish()
    }
}

impl DefinitionsBuilder {
    /// Adds every tool of a registry.
    pub fn registry(self, registry: &Registry) -> Self {
        registry.entries.values().fold(self, |builder, entry| match entry.spec {
            Some(spec) => builder.spec(spec),
            None => {
                builder.compiled(&entry.info, Ok(entry.input.clone()), Ok(entry.output.clone()))
            }
        })
    }
}
