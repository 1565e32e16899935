//! The three steps, the hooks between them, and the tool choice.

use super::*;

#[test]
fn a_deferred_round_goes_on_where_it_stopped() {
    let (handler, context) = (Recorder::default(), Context::new());
    let response = acts(&["image", "fail", "ask", "cached", "ask", "b"]);
    let error = asking().run(&response, &handler, &context).unwrap_err();
    assert_eq!(error.to_string(), "a call of `act now` and 1 more are deferred");
    assert_eq!(handler.log(), ["run 0", "run 1"]);

    let mut round = reloaded(&error.into_round().unwrap());
    round.deferred().take(1).for_each(RoundCall::approve);
    let mut round =
        reloaded(&asking().resume(round, &handler, &context).unwrap_err().into_round().unwrap());
    round.deferred().for_each(|call| call.resolve(Err(ToolError::new("declined"))));
    let outcome = asking().resume(round, &handler, &context).unwrap();
    assert_eq!(handler.log(), ["run 0", "run 1", "run 2", "run 5"]);
    assert_eq!(
        contents(&outcome)[1..],
        ["Error: no such file", "ask", "from the cache", "Error: declined", "b"]
    );
    assert_eq!(outcome.calls()[0].result().unwrap().parts().len(), 2);
}

#[test]
fn approval_does_not_pass_a_hook_that_refuses() {
    let turn = asking().before(|_| Err(ToolError::new("never")));
    let (handler, mut round) = (Recorder::default(), turn.read(&acts(&["ask"])).unwrap());
    round.calls_mut()[0].approve();
    assert_eq!(contents(&turn.resume(round, &handler, &Context::new()).unwrap()), ["Error: never"]);
    assert!(handler.log().is_empty());
}

#[test]
fn the_last_hook_sees_every_result_and_its_panic_shows_none() {
    let turn = turn().after(|call| match call.result() {
        Ok(reply) if reply.to_text() == "secret" => panic!("cannot redact"),
        Ok(reply) => Ok(format!("<{reply}>").into()),
        Err(_) => call.into_result(),
    });
    let response = chat(&[("act_now", r#"{"how":"secret"}"#), ("add", "{}"), ("add", "{}")]);
    let mut round = turn.read(&response).unwrap();
    round.calls_mut()[2].resolve(Ok("given".into()));
    let told = contents(&turn.resume(round, &Recorder::default(), &Context::new()).unwrap());
    assert_eq!((&*told[0], &*told[2]), ("Error: the tool failed unexpectedly", "<given>"));
    assert!(told[1].contains("/a: missing"), "{}", told[1]);
}

#[test]
fn a_choice_that_narrows_is_enforced() {
    let response = chat(&[("add", r#"{"a":1}"#), ("act_now", "{}")]);
    let ran = |reader: &Turn<Tool>, runner: &Turn<Tool>| {
        let (round, handler) = (reloaded(&reader.read(&response).unwrap()), Recorder::default());
        assert_eq!(runner.resume(round, &handler, &Context::new()).unwrap().calls().len(), 2);
        handler.log()
    };
    let (free, forbidding) = (turn(), turn().choose(ToolChoice::Forbidden).unwrap());
    assert_eq!((free.tool_choice(), forbidding.tool_choice()), (None, Some(&json!("none"))));
    assert!(ran(&forbidding, &free).is_empty() && ran(&free, &forbidding).is_empty());
    assert_eq!(ran(&free.choose_named("act now").unwrap(), &free), ["run 1"]);
    assert_eq!(ran(&free.choose_among(ToolChoice::Allowed, ["add"]).unwrap(), &free), ["run 0"]);
    assert!(free.definitions().tool_choice(ToolChoice::Forbidden).is_err());
}
