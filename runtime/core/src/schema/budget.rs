//! The work that one question may take. It is counted in steps, so every machine answers alike.

#[derive(Debug, Default)]
pub struct Budget(pub usize);

impl Budget {
    /// `None` once the steps have run out.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.charge(steps);
        (self.0 > 0).then_some(())
    }

    /// For work that is finished whatever it costs.
    pub fn charge(&mut self, steps: usize) {
        self.0 = self.0.saturating_sub(steps);
    }
}
