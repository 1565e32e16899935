//! A whole run: 100 mixed calls, each from its text through a handler to the reply.

use std::hint::black_box;

use harness::{Contestant, Output, Parser, Recompiling, Validating};
use toolcast_runtime::{Context, Reply, ToolError};

use super::typed;
use crate::data::{self, Style};
use crate::report::{Report, row, whole};
use crate::{Options, Result, newtypes, plain, tools};

const CALLS: usize = 100;

/// The work of every contestant's handler, given each line's hours and rate.
fn bill(customer: i64, lines: impl Iterator<Item = (i64, f64)>) -> String {
    let cents: i64 = lines.map(|(hours, rate)| hours * (rate * 100.0).round() as i64).sum();
    format!("Billed {cents} cents to customer {customer}")
}

struct Office;

macro_rules! not_offered {
    ($($tool:ident),*) => {$(
        fn $tool(&self, _: tools::$tool::Args, _: &Context) -> std::result::Result<Reply, ToolError> {
            Err(ToolError::new("this run only sends invoices"))
        }
    )*};
}

impl tools::Handler for Office {
    fn send_invoice(
        &self,
        args: tools::send_invoice::Args,
        _: &Context,
    ) -> std::result::Result<Reply, ToolError> {
        let lines = args.lines.iter().map(|line| (line.hours.get(), line.rate.get()));
        Ok(bill(args.customer_id.get(), lines).into())
    }

    not_offered!(
        find_notes,
        save_source,
        record_samples,
        drive_browser,
        book_room,
        track_event,
        import_stock
    );
}

fn hand_in(reply: std::result::Result<Reply, ToolError>, output: Output) -> bool {
    black_box(&reply).as_ref().is_ok_and(|reply| output.keep(|| reply.to_text()))
}

fn peer(name: &'static str, mut parser: impl Parser + 'static) -> Contestant<'static> {
    Contestant::new(name, move |call, output| {
        output.take(&parser.parse(call).map(|args: plain::send_invoice::Args| {
            bill(args.customer_id, args.lines.iter().map(|line| (line.hours, line.rate)))
        }))
    })
}

pub fn run(options: &Options) -> Result<Report> {
    let calls = data::calls("send_invoice", CALLS, options.seed, Style::usual, data::send_invoice);
    let (typed, context) = (typed(&calls)?, Context::new());
    let with_newtypes: newtypes::Tool = Box::new(|text, output| {
        output.take(&serde_json::from_str(text).map(|args: newtypes::Invoice| {
            bill(args.customer_id.0, args.lines.0.iter().map(|line| (line.hours.0, line.rate.0)))
        }))
    });
    let mut contestants = [
        Contestant::new("toolcast's `dispatch`", |call, output| {
            hand_in(tools::dispatch(&Office, &call.name, &call.text, &context), output)
        }),
        newtypes::registry([("send_invoice", with_newtypes)]),
        peer("`Value` + jsonschema", Validating::new::<tools::Tool>()),
        peer("validator per call", Recompiling::new::<tools::Tool>()),
        Contestant::new("typed, no JSON", |call, output| {
            hand_in(typed[call.id].clone().dispatch(&Office, &context), output)
        }),
    ];
    let times = harness::race(&mut contestants, &calls, options.rounds)?;

    let mut table = vec![row!["Contestant", format!("µs for {CALLS} calls"), "Against toolcast"]];
    table.extend(contestants.iter().zip(&times).map(|(contestant, time)| {
        row![contestant.name, whole(time * CALLS as f64 / 1e3), format!("{:.2}×", time / times[0])]
    }));
    let mut report = Report::default();
    report.table(&table);
    Ok(report)
}
