//! Words and source code.

use std::ops::RangeInclusive;

use fastrand::Rng;

const WORDS: [&str; 28] = [
    "harbour",
    "survey",
    "of",
    "the",
    "north",
    "roof",
    "repair",
    "and",
    "spring",
    "budget",
    "notes",
    "from",
    "meeting",
    "paint",
    "a",
    "window",
    "timber",
    "quarterly",
    "plan",
    "on",
    "site",
    "visit",
    "drawings",
    "new",
    "boiler",
    "check",
    "staircase",
    "wiring",
];
const ACCENTED: [&str; 6] = ["façade", "Malmö", "京都", "piñata", "Київ", "🔧"];

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

pub fn word(random: &mut Rng) -> &'static str {
    pick(random, &WORDS)
}

/// One word in twenty is outside ASCII.
pub fn words(random: &mut Rng, count: RangeInclusive<usize>) -> String {
    let words = (0..random.usize(count))
        .map(|_| if random.u8(..20) == 0 { pick(random, &ACCENTED) } else { word(random) });
    words.collect::<Vec<_>>().join(" ")
}

/// Indented lines with quotes and backslashes, of at least `bytes` in all.
pub fn source(random: &mut Rng, bytes: usize) -> String {
    let mut text = String::new();
    while text.len() < bytes {
        let [a, b, c] = [(); 3].map(|()| word(random));
        let line = match random.u8(..12) {
            0 => format!("def {a}_{b}(self, {c}=None):"),
            1 | 2 => format!("{a} = self.{b}.{c}({})", random.u16(..500)),
            3 => format!("if {a} is not None and {b} in {c}:"),
            4 => format!("raise ValueError(\"no {a} for {b}: %r\\n\" % {c})"),
            5 => format!("return {a}[\"{b}\"]"),
            6 | 7 => format!(
                "# {}",
                (0..random.u8(4..12)).map(|_| word(random)).collect::<Vec<_>>().join(" ")
            ),
            8 => format!("for {a}, {b} in enumerate({c}):"),
            9 => format!("{a}.append({b}_{c})"),
            _ => String::new(),
        };
        if !line.is_empty() {
            text += &"    ".repeat(random.usize(..4));
        }
        text += &line;
        text.push('\n');
    }
    text
}
