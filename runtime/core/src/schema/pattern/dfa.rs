//! A deterministic automaton over characters, which takes one look-up for each.

pub const FAILED: u32 = 0;
pub const MATCHED: u32 = 1;
pub const START: u32 = 2;

pub struct Dfa {
    /// The first code point of each range of characters that the pattern treats alike, from 0 up.
    pub starts: Vec<u32>,
    /// The column of each range. Column 0 is for the end of the text.
    pub columns: Vec<u32>,
    /// Column by column, the state that follows each state.
    pub next: Vec<u32>,
    states: usize,
    /// Where the column of each ASCII character starts in `next`.
    ascii: Box<[u32; 128]>,
}

impl Dfa {
    pub fn new(starts: Vec<u32>, columns: Vec<u32>, next: Vec<u32>) -> Self {
        let states = next.len() / (columns.iter().fold(0, |last, &it| last.max(it)) as usize + 1);
        let mut ascii = Box::new([0; 128]);
        for (&start, column) in starts.iter().zip(&columns).take_while(|(start, _)| **start < 128) {
            ascii[start as usize..].fill(column * states as u32);
        }
        Self { starts, columns, next, states, ascii }
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        let (bytes, mut at, mut state) = (text.as_bytes(), 0, START);
        let column = |at: usize| self.ascii.get(usize::from(*bytes.get(at)?));
        while at < bytes.len() {
            let Some(first) = column(at) else { return self.finish(state, &text[at..]) };
            let before = state;
            state = self.next[(first + before) as usize];
            if state < START {
                return state == MATCHED;
            }
            at += 1;
            if state == before {
                // While the state stays, no look-up has to wait for the one before it.
                while column(at).is_some_and(|it| self.next[(it + state) as usize] == state) {
                    at += 1;
                }
            }
        }
        self.next[state as usize] == MATCHED
    }

    /// Goes on from the first character past ASCII.
    #[inline(never)]
    fn finish(&self, mut state: u32, rest: &str) -> bool {
        // Text keeps to one script, so the last range that was searched for usually serves again.
        let (mut range, mut its_column) = (0..0, 0);
        for code in rest.chars().map(u32::from) {
            if code >= 128 && !range.contains(&code) {
                let after = self.starts.partition_point(|&start| start <= code);
                range = self.starts[after - 1]..self.starts.get(after).map_or(u32::MAX, |&it| it);
                its_column = self.columns[after - 1] * self.states as u32;
            }
            let column = self.ascii.get(code as usize).map_or(its_column, |&it| it);
            state = self.next[(column + state) as usize];
            if state < START {
                return state == MATCHED;
            }
        }
        self.next[state as usize] == MATCHED
    }
}
