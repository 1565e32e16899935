//! The work that one question may take. It is counted in steps, so every machine answers alike.

#[derive(Debug, Default)]
pub struct Budget {
    /// It may be raised as more input arrives.
    pub limit: usize,
    spent: usize,
}

impl Budget {
    pub const fn new(limit: usize) -> Self {
        Self { limit, spent: 0 }
    }

    #[inline]
    pub fn left(&self) -> usize {
        self.limit.saturating_sub(self.spent)
    }

    /// `None` once the steps have run out.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.charge(steps);
        (self.spent <= self.limit).then_some(())
    }

    /// For work that can be left undone. If it costs more than is left, nothing is spent.
    #[inline]
    pub fn try_spend(&mut self, steps: usize) -> Option<()> {
        (steps <= self.left()).then(|| self.charge(steps))
    }

    /// For work that is finished whatever it costs.
    #[inline]
    pub fn charge(&mut self, steps: usize) {
        self.spent = self.spent.saturating_add(steps);
    }
}
