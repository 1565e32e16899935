//! Arguments for each tool in `schemas/`.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::Json;
use super::prose::{self, pick, word, words};

macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        Json::Object(vec![$((stringify!($key).to_owned(), $value.into())),*])
    };
}

fn list<T: Into<Json>>(
    random: &mut Rng,
    count: RangeInclusive<usize>,
    item: impl Fn(&mut Rng) -> T,
) -> Json {
    Json::Array((0..random.usize(count)).map(|_| item(random).into()).collect())
}

fn decimal(random: &mut Rng, low: f64, high: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    ((low + random.f64() * (high - low)) * scale).round() / scale
}

pub fn find_notes(random: &mut Rng) -> Json {
    let mut call = object! { text: words(random, 4..=11) };
    if random.u8(..7) > 0 {
        call = call.with("count", random.u8(1..=30));
    }
    if random.u8(..7) > 0 {
        call = call.with("order", pick(random, &["best", "newest", "oldest"]));
    }
    call
}

pub fn send_invoice(random: &mut Rng) -> Json {
    let message = match random.u8(..3) {
        0 => format!("{}\n\n\"{}\" {}", words(random, 3..=8), word(random), words(random, 4..=10)),
        _ => words(random, 8..=20),
    };
    let call = object! {
        subject: words(random, 3..=6),
        message: message,
        customer_id: random.u32(100..900_000_000),
        terms: pick(random, &["prepaid", "on_receipt", "net_30", "net_60"]),
        language: pick(random, &["en", "de", "fr", "ja"]),
        tax_rate: decimal(random, 0.0, 0.3, 2),
        draft: random.bool(),
        remind: random.bool(),
        labels: list(random, 1..=4, word),
        site: object! {
            company: words(random, 2..=4),
            town: pick(random, &["Leeds", "Tromsø", "Buenos Aires", "大阪", "Lyon", "Kraków"]),
            postcode: random.u32(1000..100_000).to_string(),
            latitude: decimal(random, -90.0, 90.0, 4),
            longitude: decimal(random, -180.0, 180.0, 4),
        },
        lines: list(random, 6..=9, invoice_line),
    };
    if random.bool() { call.with("footer", words(random, 3..=8)) } else { call }
}

fn invoice_line(random: &mut Rng) -> Json {
    object! {
        code: format!("JOB-{}", random.u32(10..500_000)),
        work: words(random, 1..=4),
        hours: random.u8(1..=40),
        rate: decimal(random, 15.0, 250.0, 2),
        taxed: random.u8(..4) > 0,
    }
}

pub fn save_source(random: &mut Rng) -> Json {
    let bytes = random.usize(1000..7000);
    source_of(random, bytes)
}

pub fn source_of(random: &mut Rng, bytes: usize) -> Json {
    object! {
        file: format!("app/{}/{}.py", word(random), word(random)),
        source: prose::source(random, bytes),
    }
}

pub fn track_event(random: &mut Rng) -> Json {
    object! { event: word(random), details: any_object(random, 6..=12, 2), previous: anything(random, 2) }
}

fn any_object(random: &mut Rng, size: RangeInclusive<usize>, depth: u8) -> Json {
    (0..random.usize(size))
        .fold(object! {}, |all, _| all.with(word(random), anything(random, depth)))
}

fn anything(random: &mut Rng, depth: u8) -> Json {
    match random.u8(..if depth == 0 { 7 } else { 9 }) {
        0 => ().into(),
        1 => random.bool().into(),
        2 => random.u32(..100_000).into(),
        3 => decimal(random, 0.0, 100.0, 2).into(),
        4..=6 => words(random, 1..=5).into(),
        7 => list(random, 1..=5, |random| anything(random, depth - 1)),
        _ => any_object(random, 2..=5, depth - 1),
    }
}

/// Rows that come to about `bytes`, each with an escaped string.
pub fn import_stock(random: &mut Rng, bytes: usize) -> Json {
    let row = |random: &mut Rng| {
        object! {
            part: format!("P-{}", random.u32(..1_000_000)),
            remark: format!("{}\n{}", words(random, 2..=5), words(random, 2..=5)),
            held: random.u16(..),
            weight: decimal(random, 0.0, 90.0, 3),
        }
    };
    object! { rows: list(random, bytes / 108..=bytes / 108, row) }
}

/// An invoice with up to three faults.
pub fn bad_invoice(random: &mut Rng) -> Json {
    (0..random.u8(1..=3)).fold(send_invoice(random), |call, _| match random.u8(..5) {
        0 => call.with("tax_rate", random.u8(5..25)),
        1 => call.with("terms", "net_45"),
        2 => call.with("draft", "yes"),
        3 => call.with("subject", ""),
        _ => {
            let mut lines: Vec<_> = (0..6).map(|_| invoice_line(random)).collect();
            lines.insert(random.usize(..=6), invoice_line(random).with("hours", 0));
            call.with("lines", Json::Array(lines))
        }
    })
}
