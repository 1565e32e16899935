//! Checks that contestants give the same values, and times them in turns.

use std::hint::black_box;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agreement::same_value;
use crate::clock;

/// A call as a model sends it.
#[derive(Clone, Default)]
pub struct Call {
    /// Its position in its workload, which stays when the calls are shuffled.
    pub id: usize,
    pub name: String,
    pub text: String,
}

impl Call {
    /// Copies whose ids count from zero.
    pub fn numbered<'a>(calls: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        calls.into_iter().enumerate().map(|(id, call)| Self { id, ..call.clone() }).collect()
    }
}

/// The mean length of the calls' text.
pub fn mean_bytes(calls: &[Call]) -> usize {
    calls.iter().map(|call| call.text.len()).sum::<usize>() / calls.len()
}

/// Where a contestant hands in its result: kept when it is checked, and unused when it is timed.
pub struct Output<'a>(Option<&'a mut Value>);

impl Output<'_> {
    #[inline]
    pub fn take<T: Serialize>(self, result: &Option<T>) -> Option<()> {
        let value = black_box(result).as_ref()?;
        self.keep(|| value)
    }

    /// Hands in texts, which are compared as JSON.
    #[inline]
    pub fn take_json(self, texts: &[impl AsRef<str>]) -> Option<()> {
        let texts = black_box(texts);
        let Some(kept) = self.0 else { return Some(()) };
        let values = texts.iter().map(|text| text.as_ref().parse::<Value>().ok());
        *kept = values.collect::<Option<_>>()?;
        Some(())
    }

    /// Hands in a view of a result, which is made only for the check.
    #[inline]
    pub fn keep<T: Serialize>(self, view: impl FnOnce() -> T) -> Option<()> {
        if let Some(kept) = self.0 {
            // Through text, so that the peers' structs are compiled for one serializer fewer.
            *kept = serde_json::to_string(&view()).ok()?.parse().ok()?;
        }
        Some(())
    }
}

type Pass<'a> = dyn FnMut(&[Call], Option<&mut Value>) -> bool + 'a;

/// One way to do a workload's job.
pub struct Contestant<'a> {
    pub name: &'static str,
    pass: Box<Pass<'a>>,
}

impl<'a> Contestant<'a> {
    /// `run` handles one call, and gives `None` if it cannot.
    pub fn new(name: &'static str, mut run: impl FnMut(&Call, Output) -> Option<()> + 'a) -> Self {
        let pass = move |calls: &[Call], mut kept: Option<&mut Value>| {
            calls.iter().all(|call| run(black_box(call), Output(kept.as_deref_mut())).is_some())
        };
        Self { name, pass: Box::new(pass) }
    }

    fn value(&mut self, call: &Call) -> Option<Value> {
        let mut value = Value::Null;
        (self.pass)(std::slice::from_ref(call), Some(&mut value)).then_some(value)
    }
}

/// Names a contestant that fails on `call`, or whose value is not the first contestant's.
fn disagreement(contestants: &mut [Contestant], call: &Call) -> Option<&'static str> {
    let (first, others) = contestants.split_first_mut()?;
    let Some(expected) = first.value(call) else { return Some(first.name) };
    let sent = serde_json::from_str(&call.text).unwrap_or_default();
    others.iter_mut().find_map(|other| {
        let agrees = other.value(call).is_some_and(|value| same_value(&expected, &value, &sent));
        (!agrees).then_some(other.name)
    })
}

/// A race on calls from outside, which not every contestant may be able to read.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub title: String,
    pub calls: usize,
    /// The calls on which the contestants disagree.
    pub left_out: usize,
    /// Each contestant's nanoseconds per call, toolcast's first. Empty if no call is left.
    pub times: Vec<(String, f64)>,
}

impl Row {
    pub fn race(title: &str, contestants: &mut [Contestant], calls: &[Call], rounds: u32) -> Self {
        let mut agreed = calls.to_vec();
        agreed.retain(|call| disagreement(contestants, call).is_none());
        let times =
            if agreed.is_empty() { Vec::new() } else { best_times(contestants, &agreed, rounds) };
        let times = contestants.iter().map(|it| it.name.to_owned()).zip(times).collect();
        Self {
            title: title.to_owned(),
            calls: calls.len(),
            left_out: calls.len() - agreed.len(),
            times,
        }
    }

    /// The same race with only some of the peers.
    pub fn against(&self, title: &str, peers: Range<usize>) -> Self {
        let times = [0].into_iter().chain(peers).filter_map(|at| self.times.get(at).cloned());
        Self { title: title.to_owned(), times: times.collect(), ..*self }
    }
}

/// Each contestant's nanoseconds per call, once they are seen to agree on every call.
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
fn best_times(contestants: &mut [Contestant], calls: &[Call], rounds: u32) -> Vec<f64> {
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
            |name, result: Option<u8>| Contestant::new(name, move |_, out| out.take(&result));
        let against =
            |result| race(&mut [gives("first", Some(1)), gives("second", result)], &calls, 0);
        assert!(against(Some(1)).is_ok());
        assert_eq!(against(Some(2)).unwrap_err(), "second fails or disagrees on tool 1");
        assert!(against(None).is_err());

        let row =
            Row::race("", &mut [gives("first", Some(1)), gives("second", Some(2))], &calls, 1);
        assert_eq!((row.left_out, row.times.len()), (1, 0));
    }
}
