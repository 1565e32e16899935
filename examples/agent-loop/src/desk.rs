//! The tools.

use std::fs::File;
use std::io::Write;

use toolcast_runtime::{Context, Reply, ToolError};

use crate::tools::{AsyncHandler, compound_interest, write_file};

pub struct Desk;

impl AsyncHandler for Desk {
    async fn compound_interest(
        &self,
        args: compound_interest::Args,
        _: &Context,
    ) -> Result<Reply, ToolError> {
        eprintln!("calculating");
        let growth = (1.0 + args.rate.get()).powi(args.years.get().try_into()?);
        Ok(format!("{:.2}", args.principal.get() * growth).into())
    }

    /// The schema lets no name lead out of the working directory.
    async fn write_file(&self, args: write_file::Args, _: &Context) -> Result<Reply, ToolError> {
        let mut file = File::create_new(args.name.as_str()).map_err(ToolError::new)?;
        file.write_all(args.content.as_bytes())?;
        Ok("written".into())
    }
}
