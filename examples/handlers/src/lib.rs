//! One toolset with two handlers. By the time that either runs, its arguments are valid.

use std::time::Duration;

use toolcast_runtime::{Context, Progress, Reply, ToolError};

pub mod tools {
    //! What the build generates from `schemas/`.
    toolcast_runtime::include_tools!();
}

use tools::convert_length::{self, Unit};
use tools::{colour_swatch, wait};

const TENTH: Duration = Duration::from_millis(100);

/// The handler for programs with no async runtime.
#[derive(Debug)]
pub struct Blocking;

impl tools::Handler for Blocking {
    fn convert_length(
        &self,
        args: convert_length::Args,
        _: &Context,
    ) -> Result<convert_length::Output, ToolError> {
        Ok(convert(&args))
    }

    fn colour_swatch(&self, args: colour_swatch::Args, _: &Context) -> Result<Reply, ToolError> {
        swatch(&args.colour)
    }

    fn wait(&self, args: wait::Args, context: &Context) -> Result<Reply, ToolError> {
        let tenths = u32::try_from(args.tenths.get())?;
        for done in 1..=tenths {
            // Nothing can interrupt blocking code, so it has to look.
            if context.is_cancelled() {
                return Err(ToolError::new("stopped early"));
            }
            std::thread::sleep(TENTH);
            context.report(Progress::new(done).of(tenths));
        }
        Ok(Reply::text("done"))
    }
}

/// The same tools on tokio.
#[derive(Debug)]
pub struct Async;

impl tools::AsyncHandler for Async {
    async fn convert_length(
        &self,
        args: convert_length::Args,
        _: &Context,
    ) -> Result<convert_length::Output, ToolError> {
        Ok(convert(&args))
    }

    async fn colour_swatch(
        &self,
        args: colour_swatch::Args,
        _: &Context,
    ) -> Result<Reply, ToolError> {
        swatch(&args.colour)
    }

    /// A turn drops this future on a timeout or a cancellation, so it need not look for either.
    async fn wait(&self, args: wait::Args, context: &Context) -> Result<Reply, ToolError> {
        let tenths = u32::try_from(args.tenths.get())?;
        for done in 1..=tenths {
            tokio::time::sleep(TENTH).await;
            context.report(Progress::new(done).of(tenths));
        }
        Ok(Reply::text("done"))
    }
}

fn convert(args: &convert_length::Args) -> convert_length::Output {
    let metres = |unit| match unit {
        Unit::Metre => 1.0,
        Unit::Kilometre => 1000.0,
        Unit::Foot => 0.3048,
        Unit::Mile => 1609.344,
    };
    convert_length::Output { value: args.value.get() * metres(args.from) / metres(args.to) }
}

/// A GIF of one pixel, whose palette is the colour and black.
fn swatch(colour: &str) -> Result<Reply, ToolError> {
    const HEADER: &[u8] = b"GIF89a\x01\0\x01\0\x80\0\0";
    const PIXEL: &[u8] = b",\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0;";
    let [_, red, green, blue] = u32::from_str_radix(&colour[1..], 16)?.to_be_bytes();
    let gif = [HEADER, &[red, green, blue, 0, 0, 0], PIXEL].concat();
    Ok(Reply::from(colour).and(Reply::image("image/gif", gif)))
}
