//! Markdown tables, and the targets that their figures are held to.

/// What one section found.
#[derive(Default)]
pub struct Report {
    pub markdown: String,
    pub targets: Vec<Target>,
}

pub struct Target {
    pub subject: String,
    pub verdict: String,
    pub holds: bool,
}

/// The cells of a row, from anything that displays.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;

impl Report {
    /// Adds a table whose first row is its header, and whose first column names the rows.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        self.separate();
        for (index, row) in rows.iter().enumerate() {
            self.markdown += &format!("| {} |\n", row.join(" | "));
            if index == 0 {
                self.markdown += &format!("|---|{}\n", "--:|".repeat(row.len() - 1));
            }
        }
    }

    pub fn note(&mut self, text: &str) {
        self.separate();
        self.markdown += &format!("{text}\n");
    }

    fn separate(&mut self) {
        if !self.markdown.is_empty() {
            self.markdown.push('\n');
        }
    }

    /// Records a target, and gives its cell.
    pub fn at_least(&mut self, subject: &str, ratio: f64, floor: f64) -> String {
        self.judge(subject, ratio, &format!("≥ {floor}"), ratio >= floor)
    }

    /// Records a target, and gives its cell.
    pub fn at_most(&mut self, subject: &str, ratio: f64, ceiling: f64) -> String {
        self.judge(subject, ratio, &format!("≤ {ceiling}"), ratio <= ceiling)
    }

    fn judge(&mut self, subject: &str, ratio: f64, target: &str, holds: bool) -> String {
        let cell = format!("{ratio:.2}×");
        self.targets.push(Target {
            subject: subject.to_owned(),
            verdict: format!("{cell}, for {target}"),
            holds,
        });
        cell
    }
}

/// A whole number with its thousands marked.
pub fn whole(number: f64) -> String {
    let mut text = format!("{number:.0}");
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

pub fn size(bytes: usize) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..1_000_000 => format!("{:.1} KB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

pub fn least(numbers: &[f64]) -> f64 {
    numbers.iter().copied().fold(f64::INFINITY, f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_marked() {
        assert_eq!(
            [999.4, 999.6, 123_456.0, 1_234_567.0].map(whole),
            ["999", "1,000", "123,456", "1,234,567"]
        );
    }

    #[test]
    fn a_target_is_judged_before_rounding() {
        let mut report = Report::default();
        assert_eq!(
            [report.at_least("a", 1.999, 2.0), report.at_most("b", 1.999, 2.0)],
            ["2.00×"; 2]
        );
        assert!(!report.targets[0].holds && report.targets[1].holds);
    }
}
