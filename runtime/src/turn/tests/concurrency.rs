//! The async turn, on an executor with no runtime behind it.

use std::time::Duration;

use super::*;

fn turn() -> AsyncTurn<Tool> {
    AsyncTurn::new(&definitions(Provider::OpenAiChat))
}

fn run(turn: &AsyncTurn<Tool>, hows: &[&str]) -> (Result<Outcome, TurnError>, Recorder) {
    let handler = Recorder::default();
    (block_on(turn.run(&acts(hows), &handler, &Context::new())), handler)
}

#[test]
fn calls_run_one_at_a_time_by_default() {
    assert_eq!(run(&turn(), &["zz", "z"]).1.log(), ["start 0", "run 0", "start 1", "run 1"]);
}

#[test]
fn the_bound_holds_and_results_keep_their_order() {
    let (outcome, handler) = run(&turn().concurrency(2), &["zzzzz", "z", "zz"]);
    assert_eq!(handler.log(), ["start 0", "start 1", "run 1", "start 2", "run 2", "run 0"]);
    assert_eq!(contents(&outcome.unwrap()), ["zzzzz", "z", "zz"]);
}

#[test]
fn a_timeout_or_panic_fails_its_own_call() {
    let (outcome, handler) =
        run(&turn().timeout(Duration::from_millis(1)), &["hang", "panic", "a"]);
    let expected = [
        "Error: timed out after 1ms; its work may be partly done",
        "Error: the tool failed unexpectedly",
        "a",
    ];
    assert_eq!(contents(&outcome.unwrap()), expected);
    let contexts = handler.contexts.lock().unwrap();
    assert!(contexts[0].is_cancelled() && !contexts[2].is_cancelled());
}

#[test]
fn a_handler_that_panics_as_it_is_dropped_fails_its_own_call() {
    struct Hangs;
    struct Panics;
    impl Drop for Panics {
        fn drop(&mut self) {
            panic!("dropped");
        }
    }
    impl DispatchAsync<Hangs> for Tool {
        async fn dispatch_async(_: &Hangs, _: Call, _: &Context) -> Result<Reply, ToolError> {
            let _panics = Panics;
            std::future::pending().await
        }
    }
    let turn = turn().timeout(Duration::ZERO);
    let outcome = block_on(turn.run(&acts(&["a"]), &Hangs, &Context::new())).unwrap();
    assert_eq!(contents(&outcome), ["Error: the tool failed unexpectedly"]);
}

#[test]
fn extreme_settings_work() {
    let (outcome, _) = run(&turn().concurrency(0).timeout(Duration::MAX), &["z"]);
    assert_eq!(contents(&outcome.unwrap()), ["z"]);
}

#[test]
fn after_a_fatal_error_running_calls_finish_and_no_more_start() {
    let (outcome, handler) = run(&turn().concurrency(2), &["zz", "fatal", "a"]);
    assert_eq!(handler.log(), ["start 0", "start 1", "run 1", "run 0"]);
    assert_eq!(contents(outcome.unwrap_err().outcome().unwrap())[0], "zz");
}

#[test]
fn cancelling_stops_a_call_that_is_running() {
    let stop = Cancellation::new();
    let (turn, handler, response) = (turn(), Recorder::default(), acts(&["hang", "a"]));
    let context = Context::new().with_cancellation(stop.clone());
    let mut running = pin!(turn.run(&response, &handler, &context));
    assert!(running.as_mut().poll(&mut task::Context::from_waker(Waker::noop())).is_pending());
    stop.cancel();
    assert_eq!(block_on(running).unwrap_err().kind(), TurnErrorKind::Cancelled);
    assert_eq!(handler.log(), ["start 0"]);
}

#[test]
fn dropping_the_turn_cancels_its_calls() {
    let (turn, handler, context) = (turn(), Recorder::default(), Context::new());
    let mut task = task::Context::from_waker(Waker::noop());
    assert!(pin!(turn.run(&acts(&["hang"]), &handler, &context)).poll(&mut task).is_pending());
    assert!(handler.contexts.lock().unwrap()[0].is_cancelled() && !context.is_cancelled());
}

#[test]
fn the_hook_is_awaited_and_may_refuse() {
    let turn = turn().before(async |call| {
        yield_now().await;
        if call.arguments_json().contains("rm") { Err(ToolError::new("declined")) } else { Ok(()) }
    });
    let (outcome, handler) = run(&turn, &["rm", "ls"]);
    assert_eq!(contents(&outcome.unwrap()), ["Error: declined", "ls"]);
    assert_eq!(handler.log(), ["start 1", "run 1"]);
}

#[test]
fn hooks_and_closures_use_what_they_capture() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let (asked, ran, seen) = (Arc::clone(&log), Arc::clone(&log), Arc::clone(&log));
    let mut registry = Registry::new();
    let note = async move |_: Value, _| {
        ran.lock().unwrap().push("ran".to_owned());
        Ok(Reply::text("secret"))
    };
    registry.register_async_with(ToolInfo::new("note", ""), note).unwrap();
    let turn = AsyncTurn::<NoTools>::new(&registry.definitions(Provider::OpenAiChat).unwrap())
        .registry(&registry)
        .unwrap()
        .before(async move |call| {
            yield_now().await;
            asked.lock().unwrap().push(call.name().into());
            Ok(())
        })
        .after(async move |call| {
            seen.lock().unwrap().push(call.into_result()?.to_string());
            Ok("redacted".into())
        });
    let outcome = block_on(turn.run(&chat(&[("note", "{}")]), &(), &Context::new())).unwrap();
    assert_eq!(contents(&outcome), ["redacted"]);
    assert_eq!(*log.lock().unwrap(), ["note", "ran", "secret"]);
}

#[test]
fn a_dropped_round_keeps_its_results_and_repeats_nothing() {
    let (turn, handler, context) = (turn(), Recorder::default(), Context::new());
    let mut round = turn.read(&acts(&["a", "hang", "b"])).unwrap();
    let mut task = task::Context::from_waker(Waker::noop());
    assert!(pin!(turn.execute(&mut round, &handler, &context)).poll(&mut task).is_pending());
    let outcome = block_on(turn.resume(round, &handler, &context)).unwrap();
    assert_eq!(contents(&outcome), ["a", "Error: interrupted; its work may be partly done", "b"]);
    assert_eq!(handler.log(), ["start 0", "run 0", "start 1", "start 2", "run 2"]);
}

#[test]
fn a_wake_polls_only_its_own_call() {
    let (polls, wakers) = (Arc::new(Mutex::new(0)), Arc::new(Mutex::new(Vec::new())));
    let (counted, waiting) = (Arc::clone(&polls), Arc::clone(&wakers));
    let turn = turn().concurrency(usize::MAX).before(move |_| {
        let mut has_waited = false;
        std::future::poll_fn(move |task| {
            *counted.lock().unwrap() += 1;
            if std::mem::replace(&mut has_waited, true) {
                return Poll::Ready(Ok(()));
            }
            waiting.lock().unwrap().push(task.waker().clone());
            Poll::Pending
        })
    });
    let (response, handler, context) = (acts(&["a"; 100]), Recorder::default(), Context::new());
    let mut running = pin!(turn.run(&response, &handler, &context));
    let mut task = task::Context::from_waker(Waker::noop());
    assert!(running.as_mut().poll(&mut task).is_pending());
    wakers.lock().unwrap().pop().unwrap().wake();
    assert!(running.as_mut().poll(&mut task).is_pending());
    assert_eq!(*polls.lock().unwrap(), 101);
}

#[test]
fn a_call_that_is_deferred_and_then_refused_holds_back_no_other() {
    let is_held = |call: &PendingCall<Tool>| call.arguments_json().contains("rm");
    let turn = turn()
        .decide(async move |call| if is_held(&call) { Decision::Defer } else { Decision::Allow })
        .before(async move |call| if is_held(&call) { Err(ToolError::new("no")) } else { Ok(()) });
    assert_eq!(contents(&run(&turn, &["rm", "ls"]).0.unwrap()), ["Error: no", "ls"]);
}
