//! Shows a provider's stream, with each call filling in.

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;

use toolcast_runtime::{
    Definitions, Ending, Event, LiveCall, Options, Provider, Toolset, Turn, Watch,
};

use super::input;
use super::output::{Outcome, printable};

pub(super) fn watch<T: Toolset>(
    file: &Path,
    provider: Provider,
    strict: bool,
    options: Options,
    out: &mut impl Write,
) -> Outcome {
    let definitions = Definitions::builder(provider).strict(strict).tools(T::ALL).build()?;
    let turn = Turn::<T>::new(&definitions).options(options);
    let (mut watch, mut screen) = (turn.watch(), Screen { out, heading: None });
    let shown = input::lines(file)?.try_for_each(|line| -> Result<(), Box<dyn Error>> {
        for event in watch.push(&line?)? {
            screen.show(&watch, event)?;
        }
        Ok(screen.out.flush()?)
    });
    screen.end_line()?;
    shown?;
    let is_whole = |call: &LiveCall<T>| call.refusal().is_none() && call.is_finished("");
    let are_valid = watch.calls().iter().all(is_whole);
    let round = turn.read(&watch.finish()?)?;
    if round.ending() != Ending::Complete {
        screen.line(&format!("the response is not complete: {:?}", round.ending()))?;
    }
    Ok(are_valid && round.ending() == Ending::Complete)
}

struct Screen<'w, W> {
    out: &'w mut W,
    /// What the line that is still growing starts with.
    heading: Option<String>,
}

impl<W: Write> Screen<'_, W> {
    fn show<T: Toolset>(&mut self, watch: &Watch<T>, event: Event) -> io::Result<()> {
        match event {
            Event::Text(text) => self.extend("says", &text),
            Event::Thinking(text) => self.extend("thinks", &text),
            Event::CallStarted { call, name, .. } => self.line(&format!("[{call}] calls {name}")),
            Event::ArgumentsGrew { call } => watch[call].added().try_for_each(|added| {
                self.extend(&format!("[{call}] {}", added.pointer()), added.text())
            }),
            Event::CallRefused { call, error } => error
                .faults()
                .iter()
                .try_for_each(|fault| self.line(&format!("[{call}] refused: {fault}"))),
            Event::CallEnded { call } if watch[call].refusal().is_none() => {
                let verb = if watch[call].is_finished("") { "ends as" } else { "stops early at" };
                self.line(&format!("[{call}] {verb} {}", watch[call].snapshot_json()))
            }
            _ => Ok(()),
        }
    }

    fn extend(&mut self, heading: &str, text: &str) -> io::Result<()> {
        if self.heading.as_deref() != Some(heading) {
            self.end_line()?;
            write!(self.out, "{}: ", printable(heading))?;
            self.heading = Some(heading.into());
        }
        // Indented, so that no line of the model's can pass for one of ours.
        write!(self.out, "{}", text.split('\n').map(printable).collect::<Vec<_>>().join("\n    "))
    }

    fn line(&mut self, text: &str) -> io::Result<()> {
        self.end_line()?;
        writeln!(self.out, "{}", printable(text))
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.heading.take().map_or(Ok(()), |_| writeln!(self.out))
    }
}
