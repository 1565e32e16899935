//! Nothing that waits for an approval runs without one, and what was approved is what runs.

use super::*;

fn paused(result: Result<Outcome, TurnError>) -> Round {
    reloaded(&result.unwrap_err().into_round().unwrap())
}

fn waiting(round: &mut Round) -> Vec<String> {
    round.deferred().map(|call| call.id().unwrap().into()).collect()
}

type Resume = Box<dyn Fn(Round, &Recorder) -> Result<Outcome, TurnError>>;

/// A blocking turn and two async ones, with or without the hook.
fn resumers(has_hook: bool) -> [Resume; 3] {
    let blocking = if has_hook { asking() } else { turn() };
    let concurrent = |calls| -> Resume {
        let mut turn = AsyncTurn::<Tool>::new(blocking.definitions()).concurrency(calls);
        if has_hook {
            turn = turn.decide(async |call| decision(&call.arguments_json()));
        }
        Box::new(move |round, handler| block_on(turn.resume(round, handler, &Context::new())))
    };
    let (one, several) = (concurrent(1), concurrent(4));
    [Box::new(move |round, handler| blocking.resume(round, handler, &Context::new())), one, several]
}

fn ran(handler: &Recorder) -> Vec<String> {
    handler.log().iter().filter_map(|it| Some(it.strip_prefix("run ")?.into())).collect()
}

#[test]
fn deferrals_wait_together_and_hold_on_any_turn() {
    for (asking, hookless) in resumers(true).into_iter().zip(resumers(false)) {
        let handler = Recorder::default();
        let round = turn().read(&acts(&["a", "ask", "b", "ask", "never"])).unwrap();
        let mut round = paused(hookless(paused(asking(round, &handler)), &handler));
        assert_eq!(
            (waiting(&mut round), ran(&handler)),
            (vec!["1".into(), "3".into()], vec!["0".into()])
        );

        // The later one may rely on the earlier, and so goes on waiting for it.
        round.calls_mut()[3].approve();
        let mut round = paused(hookless(round, &handler));
        assert_eq!((waiting(&mut round), ran(&handler).len()), (vec!["1".into()], 1));

        round.calls_mut()[1].approve();
        let outcome = hookless(round, &handler).unwrap();
        assert_eq!(contents(&outcome), ["a", "ask", "b", "ask", "Error: never"]);
        assert_eq!(ran(&handler), ["0", "1", "2", "3"]);
    }
}

#[test]
fn a_hook_that_now_allows_a_deferred_call_does_not_run_it() {
    let (handler, context) = (Recorder::default(), Context::new());
    let round = paused(asking().run(&acts(&["ask"]), &handler, &context));
    let mut round = paused(turn().decide(|_| Decision::Allow).resume(round, &handler, &context));
    assert_eq!((waiting(&mut round).len(), handler.log().len()), (1, 0));
}

#[test]
fn a_hooks_reply_after_a_deferral_is_asked_for_again() {
    let (handler, context) = (Recorder::default(), Context::new());
    let mut round = paused(asking().run(&acts(&["ask", "cached"]), &handler, &context));
    assert!(round.calls()[1].result().is_none());
    round.deferred().for_each(RoundCall::approve);
    assert_eq!(contents(&asking().resume(round, &handler, &context).unwrap())[1], "from the cache");
}

#[test]
fn the_approver_sees_the_call_that_runs() {
    let strict = Definitions::builder(Provider::OpenAiChat).strict(true).tools(Tool::ALL).build();
    for (reader, sent) in [
        (turn().options(Options::lenient()), r#"{'A': "7",}"#),
        (Turn::new(&strict.unwrap()), r#"{"a":7,"b":null}"#),
    ] {
        let (handler, context) = (Recorder::default(), Context::new());
        let (response, typed) = (chat(&[("add", sent)]), Call::Add(Add(json!({"a": 7}))));
        let deferred =
            paused(reader.clone().decide(|_| Decision::Defer).run(&response, &handler, &context));
        for mut round in [deferred, reader.read(&response).unwrap()] {
            let call = &mut round.calls_mut()[0];
            assert_eq!(
                (call.arguments(), call.call::<Tool>()),
                (r#"{"a":7}"#, Some(typed.clone()))
            );
            call.approve();
            // This turn would have refused the call as it was sent.
            let outcome = turn().resume(round, &handler, &context).unwrap();
            let call = &outcome.calls()[0];
            assert_eq!(contents(&outcome), [r#"{"sum":7}"#]);
            assert_eq!((call.arguments(), call.call::<Tool>()), (sent, Some(typed.clone())));
            assert!(!call.repairs().is_empty());
        }
    }
}

#[test]
fn an_approved_call_is_not_repaired_to_fit_another_schema() {
    let paying = |key: &str| {
        let mut registry = Registry::new();
        let info = ToolInfo::new("pay", "").with_params([(key, ParameterInfo::integer())]);
        registry.register_with(info, |arguments: Value, _| Ok(arguments.into())).unwrap();
        let turn = Turn::<NoTools>::new(&registry.definitions(Provider::OpenAiChat).unwrap());
        turn.registry(&registry).unwrap().options(Options::lenient())
    };
    let response = chat(&[("pay", r#"{"cents":5}"#)]);
    let mut round =
        paused(paying("cents").decide(|_| Decision::Defer).run(&response, &(), &Context::new()));
    round.deferred().for_each(RoundCall::approve);
    let outcome = paying("Cents").resume(round, &(), &Context::new()).unwrap();
    assert!(contents(&outcome)[0].contains("/cents: unknown key"), "{outcome:?}");
}

#[test]
fn an_approved_null_does_not_run_where_it_would_mean_absent() {
    let assigning = |is_strict| {
        let keeper = json!({"type": ["string", "null"], "default": null});
        let info =
            ToolInfo::new("assign", "").with_json_schema(json!({"properties": {"keeper": keeper}}));
        let mut registry = Registry::new();
        registry.register_with(info, |arguments: Value, _| Ok(arguments.into())).unwrap();
        let tools =
            Definitions::builder(Provider::OpenAiChat).strict(is_strict).registry(&registry);
        Turn::<NoTools>::new(&tools.build().unwrap()).registry(&registry).unwrap()
    };
    let told = |reader, runner| {
        let mut round = assigning(reader).read(&chat(&[("assign", r#"{"keeper":null}"#)])).unwrap();
        round.calls_mut()[0].approve();
        contents(&assigning(runner).resume(round, &(), &Context::new()).unwrap()).remove(0)
    };
    assert_eq!(
        [told(true, true), told(true, false), told(false, false)],
        ["{}", "{}", r#"{"keeper":null}"#]
    );
    assert!(told(false, true).starts_with("Error: not run"));
}

#[test]
fn a_call_that_is_not_whole_and_valid_has_no_typed_form() {
    let mut cut: Value = chat(&[("add", r#"{"a":101}"#), ("act_now", "")]).parse().unwrap();
    cut["choices"][0]["finish_reason"] = "length".into();
    let (outcome, _) = run(Provider::OpenAiChat, &cut.to_string());
    assert_eq!(
        outcome.calls().iter().map(CallOutcome::call::<Tool>).collect::<Vec<_>>(),
        [None, None]
    );
}
