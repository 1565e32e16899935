//! The little that the async turn needs of an executor, written so that any executor will do.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::Poll;
use std::time::Duration;

use futures_timer::Delay;

use crate::Cancellation;

/// Runs at most `bound` of `futures` at once, starting them in order, and gives their outputs in
/// that order. Each wake polls all that are running, which is cheap for the few calls of a turn.
pub(super) async fn buffered<F: Future>(futures: Vec<F>, bound: usize) -> Vec<F::Output> {
    let mut waiting = futures.into_iter().enumerate();
    let mut running: Vec<(usize, Pin<Box<F>>)> = Vec::new();
    let mut outputs = Vec::new();
    poll_fn(|task| {
        let mut is_pending = |(place, future): &mut (usize, Pin<Box<F>>)| {
            future.as_mut().poll(task).map(|output| outputs.push((*place, output))).is_pending()
        };
        running.retain_mut(&mut is_pending);
        while running.len() < bound {
            let Some((place, future)) = waiting.next() else { break };
            let mut started = (place, Box::pin(future));
            if is_pending(&mut started) {
                running.push(started);
            }
        }
        if running.is_empty() { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
    outputs.sort_by_key(|(place, _)| *place);
    outputs.into_iter().map(|(_, output)| output).collect()
}

/// The output of `work`, unless `stop` completes first. `work` wins a tie.
pub(super) async fn until<T>(
    stop: impl Future<Output = ()>,
    work: impl Future<Output = T>,
) -> Option<T> {
    let (mut stop, mut work) = (pin!(stop), pin!(work));
    poll_fn(|task| match work.as_mut().poll(task) {
        Poll::Ready(output) => Poll::Ready(Some(output)),
        Poll::Pending => stop.as_mut().poll(task).map(|()| None),
    })
    .await
}

/// The output of `work`, unless it takes longer than `limit`.
pub(super) async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    // The timer adds the limit to the clock, which `Duration::MAX` would overflow.
    const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
    until(Delay::new(limit.min(YEAR)), work).await
}

/// Cancels a call whose future is dropped, so that work it has handed to a thread stops too.
pub(super) struct CancelOnDrop(Option<Cancellation>);

impl CancelOnDrop {
    pub fn new(cancellation: &Cancellation) -> Self {
        Self(Some(cancellation.clone()))
    }

    pub fn disarm(mut self) {
        self.0 = None;
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        if let Some(cancellation) = &self.0 {
            cancellation.cancel();
        }
    }
}
