//! Builds an array with as few items as its facts allow.

use std::collections::HashSet;
use std::iter;
use std::rc::Rc;

use toolcast_core::json::Json;

use super::answer::NoValue::{Empty, Unknown};
use super::answer::{Answer, NoValue, Sample, first_of};
use super::claim::Claim;
use super::facts::{Counter, Facts};
use super::solver::Solver;

/// What one item satisfies. It ends in one claim for each counter, which says whether it counts.
type ItemGoal = Rc<[Claim]>;

/// One way to fill the positions so far.
struct Prefix {
    totals: Vec<u64>,
    /// Its last item, as an index into the list of all that were placed.
    last: Option<usize>,
}

/// The position from which all items are alike.
fn uniform_from(facts: &Facts) -> usize {
    let named = facts.items.keys().map(|position| position + 1);
    let ruled = facts.item_rules.iter().map(|(from, _)| *from);
    named.chain(ruled).chain(facts.counters.iter().map(|it| it.from)).max().unwrap_or(0)
}

impl Solver<'_> {
    pub(super) fn array(&mut self, facts: &Facts) -> Answer {
        if facts.is_unique == Some(false) {
            return self.array_with_a_repeat(facts);
        }
        let plan = self.plan(facts, 0)?;
        let items = if facts.is_unique.is_some() {
            self.distinct_items(&plan, facts)?
        } else {
            self.items(&plan)
        };
        Sample::container(items, &mut self.budget, Json::Array)
    }

    /// Whether [`super::claim::Term::Item`] follows from `facts`.
    pub(super) fn item_follows(
        &mut self,
        position: usize,
        item: Claim,
        facts: &Facts,
    ) -> Option<bool> {
        let goal = facts.item(position);
        if facts.size.min > position as u64 && self.excludes(&goal, item) {
            return Some(false);
        }
        (!facts.has_room_for(position as u64 + 1) || self.excludes(&goal, !item)).then_some(true)
    }

    fn items(&mut self, plan: &[ItemGoal]) -> Vec<Answer> {
        plan.iter().map(|goal| self.solve(goal)).collect()
    }

    /// The goal of each item in a shortest array of at least `least` items, uniqueness aside.
    fn plan(&mut self, facts: &Facts, least: u64) -> Result<Vec<ItemGoal>, NoValue> {
        let (uniform_from, least) = (uniform_from(facts), least.max(facts.size.min));
        let mut prefixes = vec![Prefix { totals: vec![0; facts.counters.len()], last: None }];
        let mut placed: Vec<(Option<usize>, ItemGoal)> = Vec::new();
        let (mut item_goals, mut seen, mut length) = (Vec::new(), HashSet::new(), 0);
        loop {
            let is_enough = |prefix: &&Prefix| {
                let mut totals = facts.counters.iter().zip(&prefix.totals);
                totals.all(|(counter, &total)| !counter.is_reached || total == counter.least)
            };
            if let Some(prefix) = prefixes.iter().find(is_enough).filter(|_| length as u64 >= least)
            {
                let backwards = iter::successors(prefix.last, |&at| placed[at].0);
                let mut plan: Vec<_> = backwards.map(|at| Rc::clone(&placed[at].1)).collect();
                plan.reverse();
                return Ok(plan);
            }
            if prefixes.is_empty() || !facts.has_room_for(length as u64 + 1) {
                return Err(Empty);
            }
            if length <= uniform_from {
                item_goals = self.item_goals(facts, length).ok_or(Unknown)?;
            }
            // Past both marks, a longer array gains nothing over a shorter with the same totals.
            if length as u64 <= least.max(uniform_from as u64) {
                seen.clear();
            }
            self.budget.spend(1 + prefixes.len() * item_goals.len()).ok_or(Unknown)?;
            for prefix in std::mem::take(&mut prefixes) {
                for item_goal in &item_goals {
                    let totals = totals_after(&prefix.totals, item_goal, length, facts);
                    if let Some(totals) = totals.filter(|it| seen.insert(it.clone())) {
                        prefixes.push(Prefix { totals, last: Some(placed.len()) });
                        placed.push((prefix.last, Rc::clone(item_goal)));
                    }
                }
            }
            length += 1;
        }
    }

    fn item_goals(&mut self, facts: &Facts, position: usize) -> Option<Vec<ItemGoal>> {
        let mut goals = vec![ItemGoal::from(facts.item(position))];
        goals.retain(|goal| self.solve(goal) != Err(Empty));
        for &Counter { from, item, .. } in &facts.counters {
            self.budget.spend(goals.len())?;
            let outcomes: &[_] = if from <= position { &[item, !item] } else { &[Claim::TRUE] };
            for goal in std::mem::take(&mut goals) {
                let possible = outcomes.iter().filter(|&&it| !self.excludes(&goal, it));
                goals.extend(possible.map(|&it| [&goal[..], &[it]].concat().into()));
            }
        }
        Some(goals)
    }

    fn distinct_items(&mut self, plan: &[ItemGoal], facts: &Facts) -> Result<Vec<Answer>, NoValue> {
        // An early item may take the only value that a later one has.
        let goals = plan.iter().map(|goal| &goal[..]);
        if let Ok(items) = self.distinct_values(goals.clone()) {
            return Ok(items);
        }
        if let Ok(mut items) = self.distinct_values(goals.rev()) {
            items.reverse();
            return Ok(items);
        }
        // No array is shorter than the plan, so it is a proof if the items that are alike run out.
        let uniform_from = uniform_from(facts);
        let (alike, count) = (facts.item(uniform_from), plan.len().saturating_sub(uniform_from));
        self.distinct_values(iter::repeat_n(&alike[..], count))?;
        let from_start = facts.item_rules.iter().filter(|(from, _)| *from == 0);
        let every: Vec<Claim> = from_start.map(|(_, item)| *item).collect();
        self.distinct_values(iter::repeat_n(&every[..], plan.len()))?;
        Err(Unknown)
    }

    /// For each goal, a value that no earlier one has got.
    fn distinct_values<'c>(
        &mut self,
        goals: impl Iterator<Item = &'c [Claim]>,
    ) -> Result<Vec<Answer>, NoValue> {
        let mut found: Vec<Answer> = Vec::new();
        for goal in goals {
            self.budget.spend(1 + found.len() / 2).ok_or(Unknown)?;
            let taken = self.claims.listed(found.iter().flatten().map(|it| &it.json));
            found.push(Ok(self.solve(&[goal, &[!taken]].concat())?));
        }
        Ok(found)
    }

    fn array_with_a_repeat(&mut self, facts: &Facts) -> Answer {
        // With counters, only one plan is tried for each length.
        let is_complete = facts.counters.is_empty();
        let reach = uniform_from(facts) + 2 * (1 + facts.counters.len());
        let answer = first_of(1..reach, |second| {
            self.budget.spend(second).ok_or(Unknown)?;
            let plan = self.plan(facts, second as u64 + 1)?;
            first_of(0..second, |first| {
                let twice = self.solve(&[&plan[first][..], &plan[second]].concat())?;
                let mut items = self.items(&plan);
                (items[first], items[second]) = (Ok(twice.clone()), Ok(twice));
                Sample::container(items, &mut self.budget, Json::Array)
            })
        });
        let is_proof = is_complete || matches!(self.plan(facts, 2), Err(Empty));
        answer.map_err(|no| if is_proof { no } else { Unknown })
    }
}

/// `None` if the item would be one too many for some counter.
fn totals_after(before: &[u64], goal: &[Claim], at: usize, facts: &Facts) -> Option<Vec<u64>> {
    let each = before.iter().zip(&goal[goal.len() - before.len()..]).zip(&facts.counters);
    each.map(|((total, &outcome), counter)| {
        let counts = counter.from <= at && outcome == counter.item;
        let total = (total + u64::from(counts)).min(counter.least);
        (counter.is_reached || total < counter.least).then_some(total)
    })
    .collect()
}
