//! What to ask next in order to decide some guards, and what is left of them after the answer.

use std::slice;

use super::guards::{ALWAYS, Choice, Formula, Guard, Guards, NEVER};
use crate::schema::reach;
use crate::slim::{self, Collect};

impl Guards {
    /// The largest parts of `guards` that have one scope, outermost first.
    pub fn questions(&mut self, guards: &[Guard]) -> Option<Vec<Guard>> {
        let (mut pending, mut found) = (guards.to_vec(), Vec::new());
        while let Some(guard) = pending.pop() {
            self.budget.spend(1)?;
            match &*self.formulas[guard] {
                Formula::Not(inner) => pending.push(*inner),
                Formula::All(None, parts) => pending.extend(parts),
                Formula::All(Some(_), _) | Formula::Test(..) => found.push(guard),
            }
        }
        slim::sort_by_key(&mut found, |&guard| (self.scope(guard), guard));
        found.dedup();
        Some(found)
    }

    /// Sorted guards in the scope of the first of `questions`, of which at most one holds. Takes out
    /// the questions that they answer.
    pub fn take_options(&mut self, questions: &mut Vec<Guard>) -> Vec<Guard> {
        let scope = questions.first().and_then(|&first| self.scope(first));
        let count = questions.partition_point(|&question| self.scope(question) == scope);
        let (mut options, mut left) = (Vec::new(), Vec::new());
        for &question in &questions[..count] {
            let fits = options
                .iter()
                .all(|&other| self.budget.spend(1).is_some() && self.excludes(other, question));
            if fits { &mut options } else { &mut left }.push(question);
        }
        if let Some(better) = self.by_choice(&questions[..count], left.len()) {
            (options, left) = better;
        }
        *questions = [&left, &questions[count..]].concat();
        options
    }

    /// The options of the first choice that `questions` depend on, and what remains to be asked, if
    /// that makes fewer cases than asking the `left` questions one by one.
    fn by_choice(&mut self, questions: &[Guard], left: usize) -> Option<(Vec<Guard>, Vec<Guard>)> {
        let tests = |&question: &Guard| (question, self.tests(question));
        let tests = (left > 1).then(|| questions.iter().map(tests).collect_vec())?;
        self.budget.spend(tests.iter().map(|(_, tests)| tests.len()).sum())?;
        let mut all = tests.iter().flat_map(|(_, tests)| tests);
        let chosen = Some(all.find_map(|test| self.choice(self.options(test)[0]))?);
        let is_chosen = |test: &Guard| self.choice(self.options(test)[0]) == chosen;
        let (mut options, mut rest) = (Vec::new(), Vec::new());
        for (question, tests) in &tests {
            if !tests.iter().any(is_chosen) {
                rest.push(*question);
                continue;
            }
            for test in tests {
                if is_chosen(test) {
                    options.extend_from_slice(self.options(test));
                } else {
                    rest.push(*test);
                }
            }
        }
        for list in [&mut options, &mut rest] {
            slim::sort(list);
            list.dedup();
        }
        (options.len().ilog2() as usize + rest.len() < left).then_some((options, rest))
    }

    /// The tests that `guard` is made of.
    fn tests(&self, guard: Guard) -> Vec<Guard> {
        let mut found = reach(&[guard], &|guard| match &*self.formulas[guard] {
            Formula::Test(..) => Vec::new(),
            Formula::Not(inner) => vec![*inner],
            Formula::All(_, parts) => parts.clone(),
        });
        found.retain(|&guard| matches!(*self.formulas[guard], Formula::Test(..)));
        found
    }

    /// The tests of which one holds just where `test` does.
    fn options<'a>(&'a self, test: &'a Guard) -> &'a [Guard] {
        self.tags.get(test).map_or(slice::from_ref(test), Vec::as_slice)
    }

    fn choice(&self, guard: Guard) -> Option<&Choice> {
        match &*self.formulas[guard] {
            Formula::Test(.., choice) => choice.as_ref(),
            _ => None,
        }
    }

    fn excludes(&self, one: Guard, other: Guard) -> bool {
        let others = self.conjuncts(other);
        self.conjuncts(one).into_iter().any(|a| {
            let choice = self.choice(a);
            choice.is_some() && others.iter().any(|&b| a != b && self.choice(b) == choice)
        })
    }

    /// What is left of `guard` if, of the sorted `options`, only `holding` holds.
    pub fn assume(
        &mut self,
        guard: Guard,
        options: &[Guard],
        holding: Option<Guard>,
    ) -> Option<Guard> {
        self.budget.spend(1)?;
        for own in [&[guard], self.options(&guard)] {
            if options.binary_search(&own[0]).is_ok() {
                let holds = holding.is_some_and(|it| own.contains(&it));
                return Some(if holds { ALWAYS } else { NEVER });
            }
        }
        let formula = self.formulas[guard].clone();
        match &*formula {
            Formula::Not(inner) => self.assume(*inner, options, holding).map(|it| self.not(it)),
            Formula::All(scope, parts) if scope.is_none() || *scope == self.scope(options[0]) => {
                let parts = parts.iter().map(|&part| self.assume(part, options, holding));
                parts.try_collect_vec().map(|parts| self.all(parts))
            }
            Formula::All(..) | Formula::Test(..) => Some(guard),
        }
    }
}
