//! Checks that contestants give the same values, and times them in turns.

use std::hint::black_box;

use serde::Serialize;
use serde_json::Value;

use crate::{clock, same_value};

/// A call as a model sends it.
#[derive(Clone)]
pub struct Call {
    /// Its position in its workload, which stays when the calls are shuffled.
    pub id: usize,
    pub name: String,
    pub text: String,
}

/// Where a contestant hands in its result: kept when it is checked, and unused when it is timed.
pub struct Output<'a>(Option<&'a mut Value>);

impl Output<'_> {
    /// For a result that is only a step on the way.
    pub fn unused() -> Self {
        Self(None)
    }

    /// Tells whether there is a result.
    #[inline]
    pub fn take<T: Serialize, E>(self, result: &Result<T, E>) -> bool {
        let Ok(value) = black_box(result) else { return false };
        self.keep(|| value)
    }

    /// Hands in a view of a result, which is made only for the check.
    #[inline]
    pub fn keep<T: Serialize>(self, view: impl FnOnce() -> T) -> bool {
        self.0.is_none_or(|kept| serde_json::to_value(view()).map(|value| *kept = value).is_ok())
    }
}

type Pass<'a> = dyn FnMut(&[Call], Option<&mut Value>) -> bool + 'a;

/// One way to do a workload's job.
pub struct Contestant<'a> {
    pub name: &'static str,
    pass: Box<Pass<'a>>,
}

impl<'a> Contestant<'a> {
    /// `run` handles one call, and tells whether it could.
    pub fn new(name: &'static str, mut run: impl FnMut(&Call, Output) -> bool + 'a) -> Self {
        let pass = move |calls: &[Call], mut kept: Option<&mut Value>| {
            calls.iter().all(|call| run(black_box(call), Output(kept.as_deref_mut())))
        };
        Self { name, pass: Box::new(pass) }
    }

    fn value(&mut self, call: &Call) -> Option<Value> {
        let mut value = Value::Null;
        (self.pass)(std::slice::from_ref(call), Some(&mut value)).then_some(value)
    }
}

/// Names a contestant that fails on `call`, or whose value is not the first contestant's.
pub fn disagreement(contestants: &mut [Contestant], call: &Call) -> Option<&'static str> {
    let (first, others) = contestants.split_first_mut()?;
    let Some(expected) = first.value(call) else { return Some(first.name) };
    let sent = serde_json::from_str(&call.text).unwrap_or_default();
    others.iter_mut().find_map(|other| {
        let agrees = other.value(call).is_some_and(|value| same_value(&expected, &value, &sent));
        (!agrees).then_some(other.name)
    })
}

/// [`best_times`], once the contestants are seen to agree on every call.
pub fn race(
    contestants: &mut [Contestant],
    calls: &[Call],
    rounds: u32,
) -> Result<Vec<f64>, String> {
    for call in calls {
        if let Some(name) = disagreement(contestants, call) {
            return Err(format!("{name} fails or disagrees on {} {:.2000}", call.name, call.text));
        }
    }
    Ok(best_times(contestants, calls, rounds))
}

/// Each contestant's nanoseconds per call, in its best pass over `calls`.
///
/// Contestants take turns, so that a busy moment spoils a round and not one of them.
pub fn best_times(contestants: &mut [Contestant], calls: &[Call], rounds: u32) -> Vec<f64> {
    let overhead = clock::overhead();
    let mut calls = calls.to_vec();
    let mut random = fastrand::Rng::with_seed(0);
    let mut best = vec![f64::INFINITY; contestants.len()];
    for _ in 0..rounds {
        for (contestant, best) in contestants.iter_mut().zip(&mut best) {
            // The first pass warms the caches. A new order keeps branches from being learnt.
            for _ in 0..3 {
                random.shuffle(&mut calls);
                let start = clock::now();
                assert!((contestant.pass)(&calls, None), "{} failed on a call", contestant.name);
                let elapsed = (clock::now() - start).saturating_sub(overhead);
                *best = best.min(elapsed as f64 / calls.len() as f64);
            }
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_race_needs_the_same_value_from_everyone() {
        let calls = [Call { id: 0, name: "tool".into(), text: "1".into() }];
        let gives =
            |name, result: Result<u8, ()>| Contestant::new(name, move |_, out| out.take(&result));
        let against =
            |result| race(&mut [gives("first", Ok(1)), gives("second", result)], &calls, 0);
        assert!(against(Ok(1)).is_ok());
        assert_eq!(against(Ok(2)).unwrap_err(), "second fails or disagrees on tool 1");
        assert!(against(Err(())).is_err());
    }
}
