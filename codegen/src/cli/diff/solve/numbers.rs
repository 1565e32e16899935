//! Finds the plainest number within some bounds, on some steps and off others.

use toolcast_core::json::{Json, Kinds, Number};

use super::answer::NoValue::{Empty, Unknown};
use super::answer::{Answer, first_of};
use super::claim::{Claim, Term};
use super::facts::Facts;
use super::solver::Solver;

/// The most digits after the point that are tried.
const MAX_PLACES: i32 = 18;
/// How many multiples are tried in each direction, besides one for each number that is ruled out.
const TRIES: i128 = 128;

#[derive(Default)]
struct NumberGoal {
    low: Option<Number>,
    high: Option<Number>,
    /// Each step, and whether the number is a multiple of it.
    steps: Vec<(Number, bool)>,
    ruled_out: usize,
    /// It has more digits than an `f64` gives back.
    is_long: bool,
}

/// Numbers as whole counts of one small decimal unit.
#[derive(Clone, Copy)]
struct Units {
    places: i32,
}

impl Units {
    fn one(self) -> i128 {
        10_i128.pow(self.places as u32)
    }

    fn exactly(self, number: &Number) -> Option<i128> {
        let (digits, exponent) = number.numeral().to_decimal()?;
        let power = exponent.checked_add(self.places)?.try_into().ok()?;
        digits.checked_mul(10_i128.checked_pow(power)?).filter(|units| units.abs() < i128::MAX / 4)
    }

    /// `None` also for a bound that the checker rounds by whole numbers.
    fn bound(self, bound: &Option<Number>) -> Option<i128> {
        let bound = bound.as_ref()?;
        let numeral = bound.numeral();
        self.exactly(bound)
            .filter(|_| numeral.to_integer().is_some() || numeral.to_f64().abs() < 1e15)
    }

    fn write(self, units: i128) -> Option<Number> {
        let (sign, one) = (if units < 0 { "-" } else { "" }, self.one().unsigned_abs());
        let (whole, part) = (units.unsigned_abs() / one, units.unsigned_abs() % one);
        let text = format!("{sign}{whole}.{part:0places$}", places = self.places as usize);
        Number::parse(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl NumberGoal {
    fn of(kind: Kinds, facts: &Facts) -> Self {
        let mut goal = Self { steps: vec![(1.into(), kind == Kinds::INTEGER)], ..Self::default() };
        for (term, holds) in facts.scalar_terms() {
            match term {
                Term::Above { bound, .. } => {
                    let end = if holds { &mut goal.low } else { &mut goal.high };
                    end.take_if(|old| bound.numeral().compare(old.numeral()).is_gt() == holds);
                    end.get_or_insert_with(|| bound.clone());
                }
                Term::Multiple(step) => goal.steps.push((step.clone(), holds)),
                Term::Among(values) => goal.ruled_out += values.len(),
                Term::Float => goal.is_long |= !holds,
                _ => {}
            }
        }
        goal
    }

    fn units(&self) -> Units {
        let numbers = self.low.iter().chain(&self.high).chain(self.steps.iter().map(|it| &it.0));
        let places = numbers.filter_map(|it| it.numeral().to_decimal()?.1.checked_neg());
        let finest = places.filter(|&places| places < MAX_PLACES).max().unwrap_or(0).max(0);
        // Between any two bounds there is then room for all that is ruled out.
        let spare = 1 + (self.ruled_out + 1).ilog10() as i32;
        Units { places: (finest + spare).min(MAX_PLACES) }
    }

    /// What the number is a multiple of. A step that does not fit is left out.
    fn spacing(&self, units: Units) -> Option<i128> {
        let steps = self.steps.iter().filter(|(_, holds)| *holds);
        steps.filter_map(|(step, _)| units.exactly(step)).reduce(|all, step| {
            let common = (all / greatest_divisor(all, step)).checked_mul(step);
            common.filter(|&common| common < i128::MAX / 4).unwrap_or(all)
        })
    }

    /// Numbers beyond the reach of [`Units`].
    fn guesses(&self) -> Vec<Number> {
        let float = |bound: &Option<Number>| bound.as_ref().map(|it| it.numeral().to_f64());
        let (low, high) = (float(&self.low), float(&self.high));
        let mut floats = Vec::from_iter(low.zip(high).map(|(low, high)| low / 2.0 + high / 2.0));
        floats.extend(low.into_iter().chain(high).flat_map(|bound| [bound * 2.0, bound / 2.0]));
        floats.extend(self.steps.iter().map(|(step, _)| step.numeral().to_f64() / 2.0));
        let floats = floats.into_iter().filter_map(|float| Number::parse(&format!("{float:e}")));
        let written = self.low.iter().chain(&self.high).chain(self.steps.iter().map(|it| &it.0));
        written.cloned().chain(floats).collect()
    }

    /// Whether validators that divide in binary agree about it: they find 0.3 no multiple of 0.1.
    fn holds_in_binary(&self, number: &Number) -> bool {
        let quotient = |step: &Number| number.numeral().to_f64() / step.numeral().to_f64();
        self.steps.iter().all(|(step, holds)| (quotient(step).fract() == 0.0) == *holds)
    }
}

fn greatest_divisor(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}

impl Solver<'_> {
    pub(super) fn number(&mut self, kind: Kinds, facts: &Facts) -> Answer {
        let (goal, is_kind) = (NumberGoal::of(kind, facts), self.claims.add(Term::Is(kind)));
        let claims = Vec::from_iter(facts.scalar.iter().map(|it| it.0).chain([is_kind]));
        if let (Some(low), Some(high)) = (&goal.low, &goal.high)
            && low.numeral().compare(high.numeral()).is_ge()
        {
            let ends = [low, high].map(|end| Json::Number(end.clone()));
            return first_of(ends, |end| self.try_value(&claims, end));
        }
        let units = goal.units();
        let answer = match goal.spacing(units) {
            Some(spacing) => self.multiple_of(spacing, &goal, &claims),
            None => {
                let tenths = (0..units.places).rev().map(|places| 10_i128.pow(places as u32));
                let spacings = [units.one() / 2].into_iter().chain(tenths);
                first_of(spacings, |it| self.multiple_of(it, &goal, &claims)).or(Err(Unknown))
            }
        };
        if answer != Err(Unknown) {
            return answer;
        }
        first_of(goal.guesses(), |it| self.try_value(&claims, Json::Number(it))).or(Err(Unknown))
    }

    /// Tries the multiples of `spacing` within the bounds, from the one nearest to zero.
    fn multiple_of(&mut self, spacing: i128, goal: &NumberGoal, claims: &[Claim]) -> Answer {
        let units = goal.units();
        let avoided = goal.steps.iter().filter(|(_, holds)| !holds);
        if avoided.filter_map(|(step, _)| units.exactly(step)).any(|step| spacing % step == 0) {
            return Err(Empty);
        }
        let low = units.bound(&goal.low).map_or(i128::MIN / 2, |low| low.div_euclid(spacing));
        let high = units.bound(&goal.high).map_or(i128::MAX / 2, |it| -(-it).div_euclid(spacing));
        let (start, tries) = (0.max(low).min(high), TRIES + goal.ruled_out as i128);
        let (first, last) = (low.max(start - tries), high.min(start + tries));
        let mut is_complete = (first, last) == (low, high);
        // A long run of distinct items takes the numbers in order, so the next one is likely free.
        let past_the_run = (tries > TRIES + 16).then_some(start + tries - TRIES);
        let mut decimal_only = None;
        // Near 2^53 a float still gives back most multiples of a step, so the far end is tried too.
        // `low` and `high` were rounded outwards, and may lie past 64 bits.
        let far = if start == low { high - TRIES..high } else { low + 1..low + TRIES };
        let near = past_the_run.into_iter().chain(start..=last).chain((first..start).rev());
        for count in near.chain(far.filter(|_| goal.is_long)) {
            let number = count.checked_mul(spacing).and_then(|it| units.write(it));
            let Some(number) = number.filter(|_| self.budget.spend(2).is_some()) else {
                is_complete = false;
                break;
            };
            let holds_in_binary = goal.holds_in_binary(&number);
            match self.try_value(claims, Json::Number(number)) {
                Err(Empty) => {}
                Err(Unknown) => is_complete = false,
                found if holds_in_binary => return found,
                found => _ = decimal_only.get_or_insert(found),
            }
        }
        decimal_only.unwrap_or(Err(if is_complete { Empty } else { Unknown }))
    }
}
