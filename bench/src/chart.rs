//! Draws bar charts as SVG: a panel for each toolset, each on its own scale from zero.

use crate::report::whole;

pub struct Panel<'a> {
    pub title: &'a str,
    pub bars: Vec<Bar<'a>>,
}

pub struct Bar<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub nanoseconds: f64,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Ours,
    Checking,
    Unchecked,
}

impl Kind {
    const LEGEND: [(Self, &str); 3] = [
        (Self::Ours, "toolcast: checks every constraint"),
        (Self::Checking, "a peer that checks every constraint"),
        (Self::Unchecked, "peers that check none"),
    ];

    fn colour(self) -> &'static str {
        match self {
            Self::Ours => "#d9480f",
            Self::Checking => "#3b6ea5",
            Self::Unchecked => "#adb5bd",
        }
    }
}

const COLUMNS: usize = 3;
const MARGIN: usize = 20;
const HEADER: usize = 76;
const PANEL_WIDTH: usize = 310;
const LABEL_WIDTH: usize = 128;
const LONGEST_BAR: f64 = 125.0;
const ROW: usize = 22;

pub fn draw(title: &str, panels: &[Panel]) -> String {
    let rows = panels.iter().map(|panel| panel.bars.len()).max().unwrap_or(0);
    let panel_height = (rows + 2) * ROW;
    let width = COLUMNS * PANEL_WIDTH + MARGIN;
    let height = HEADER + panels.len().div_ceil(COLUMNS) * panel_height;
    let mut parts = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#212529">"##
        ),
        format!("<title>{title}</title>"),
        r#"<rect width="100%" height="100%" rx="6" fill="white"/>"#.to_owned(),
        text(MARGIN, 14, r#"font-size="16" font-weight="bold""#, title),
    ];
    for (index, (kind, meaning)) in Kind::LEGEND.into_iter().enumerate() {
        let x = MARGIN + index * 280;
        parts.extend([bar(x, 40, 16, kind), text(x + 22, 40, "", meaning)]);
    }
    for (index, panel) in panels.iter().enumerate() {
        let (x, y) =
            (MARGIN + index % COLUMNS * PANEL_WIDTH, HEADER + index / COLUMNS * panel_height);
        parts.extend(panel.draw(x, y));
    }
    parts.join("\n") + "\n</svg>\n"
}

impl Panel<'_> {
    fn draw(&self, x: usize, y: usize) -> Vec<String> {
        let slowest = self.bars.iter().map(|bar| bar.nanoseconds).fold(0.0, f64::max);
        let mut parts = vec![text(x, y, r#"font-weight="bold""#, self.title)];
        for (index, Bar { name, kind, nanoseconds }) in self.bars.iter().enumerate() {
            let (x, y) = (x + LABEL_WIDTH, y + (index + 1) * ROW);
            let length = (nanoseconds / slowest * LONGEST_BAR).round() as usize;
            parts.extend([
                text(x - 8, y, r#"text-anchor="end""#, &name.replace('`', "")),
                bar(x, y, length, *kind),
                text(x + length + 6, y, "", &whole(*nanoseconds)),
            ]);
        }
        parts
    }
}

fn text(x: usize, top: usize, attributes: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x}" y="{}" {attributes}>{words}</text>"#, top + 13)
}

fn bar(x: usize, y: usize, length: usize, kind: Kind) -> String {
    format!(
        r#"<rect x="{x}" y="{y}" width="{length}" height="16" rx="2" fill="{}"/>"#,
        kind.colour()
    )
}
