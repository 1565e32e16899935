//! A `null` that was sent stays, unless the provider forced it.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Value, json};
use toolcast_end_to_end::nulls::{
    Call, Handler, Partial, Tool, edit_ticket, link_ticket, plain_ticket,
};
use toolcast_runtime::{
    Context, Defaulted, Definitions, Live, NoTools, Options, Outcome, Provider, Registry,
    RepairKind, Reply, ToolError, ToolInfo, Turn,
};

const CLEARED: &str =
    r#"{"parent":null,"assignee":null,"sprint":null,"links":[{"note":null,"weight":null},{}]}"#;

fn edit(text: &str) -> edit_ticket::Args {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_sent_null_is_seen_and_written_back() {
    for options in [Options::new(), Options::lenient()] {
        let (call, repairs) = Call::parse_with("edit_ticket", CLEARED, &options).unwrap();
        assert_eq!((&*call.arguments_json(), repairs.len()), (CLEARED, 0));
    }
    let (cleared, untouched) = (edit(CLEARED), edit(r#"{"parent":null}"#));
    assert_eq!((cleared.assignee.sent(), untouched.assignee.sent()), (Some(&None), None));
    assert_eq!((cleared.assignee.as_deref(), untouched.assignee.as_deref()), (None, None));
    let sprint: Defaulted<Option<uuid::Uuid>> = cleared.sprint;
    assert!(sprint.is_sent() && untouched.sprint.is_absent());
    assert_eq!(untouched, edit_ticket::Args::new(None));
    // This default is invalid, so it lets no null in.
    assert!(Call::parse("edit_ticket", r#"{"parent":1,"points":null}"#).is_err());
}

#[test]
fn outputs_shared_types_and_plain_options_keep_it_too() {
    let mut output = edit_ticket::Output::default();
    assert_eq!(json!(output), json!({}));
    output.assignee.set(None);
    assert_eq!(json!(output), json!({ "assignee": null }));
    let link: link_ticket::Link = edit(CLEARED).links.unwrap().remove(0);
    assert_eq!(json!(link), json!({ "note": null, "weight": null }));
    let plain: plain_ticket::Args = serde_json::from_str(r#"{"assignee":null}"#).unwrap();
    assert_eq!((json!(plain), plain.assignee), (json!({ "assignee": null }), Some(None)));
}

#[test]
fn a_member_that_was_sent_differs_from_its_default() {
    assert_ne!(edit(r#"{"parent":1,"assignee":null}"#), edit(r#"{"parent":1}"#));
    let absent = Defaulted::<i64>::absent(|| &3);
    let members = [4.into(), 3.into(), absent, Defaulted::absent(|| &3), 2.into()];
    assert!(absent == 3 && members[1] == 3 && absent != members[1] && absent < members[1]);
    assert_eq!(HashSet::from(members).len(), 4);
    assert_eq!(format!("{:?}", BTreeSet::from(members)), "{2, Defaulted(3), 3, 4}");
}

#[test]
fn a_view_shows_a_null_unless_it_may_be_forced() {
    for (options, shown) in [(Options::new(), Some(None)), (Options::new().forced_nulls(), None)] {
        let mut live = Live::<Tool>::with_options("edit_ticket", &options).unwrap();
        live.push(CLEARED).unwrap();
        let Some(Partial::EditTicket(view)) = live.partial() else { panic!("it has a view") };
        assert_eq!(view.assignee, shown);
        assert_eq!(live.finish_with_repairs(), Call::parse_with("edit_ticket", CLEARED, &options));
    }
}

struct Echo;

impl Handler for Echo {
    fn edit_ticket(
        &self,
        args: edit_ticket::Args,
        context: &Context,
    ) -> Result<edit_ticket::Output, ToolError> {
        note(json!(args), context).map(|_| edit_ticket::Output::default())
    }

    fn link_ticket(&self, args: link_ticket::Args, context: &Context) -> Result<Reply, ToolError> {
        note(json!(args), context)
    }

    fn plain_ticket(
        &self,
        args: plain_ticket::Args,
        context: &Context,
    ) -> Result<Reply, ToolError> {
        note(json!(args), context)
    }
}

type Seen = std::sync::Mutex<Value>;

fn note(args: Value, context: &Context) -> Result<Reply, ToolError> {
    *context.get::<Seen>().unwrap().lock().unwrap() = args;
    Ok(Reply::empty())
}

/// What the tool is given and what is repaired, alike for a handler and for both kinds of closure.
fn run(tool: Tool, is_strict: bool, arguments: Value) -> (Value, Vec<String>) {
    let call = json!({ "id": "1", "type": "function", "function": { "name": tool.name(), "arguments": arguments.to_string() } });
    let response = json!({ "choices": [{ "finish_reason": "tool_calls", "message": { "role": "assistant", "tool_calls": [call] } }] }).to_string();
    let builder = || Definitions::builder(Provider::OpenAiChat).strict(is_strict);
    let context = Context::new().with(Seen::default());
    let seen = |outcome: Outcome| {
        let repairs = outcome.calls()[0].repairs().iter();
        let nulls = repairs.inspect(|it| assert_eq!(it.kind(), RepairKind::NullAsAbsent));
        let pointers = nulls.map(|it| it.pointer().to_owned()).collect();
        (context.get::<Seen>().unwrap().lock().unwrap().take(), pointers)
    };
    let definitions = builder().tools(Tool::ALL).build().unwrap();
    let handled = seen(Turn::<Tool>::new(&definitions).run(&response, &Echo, &context).unwrap());

    let (mut typed, mut described) = (Registry::new(), Registry::new());
    typed.register(|args: edit_ticket::Args, context| note(json!(args), context)).unwrap();
    typed.register(|args: plain_ticket::Args, context| note(json!(args), context)).unwrap();
    let info = ToolInfo::new(tool.name(), "").with_json_schema(tool.schema().parse().unwrap());
    described.register_with(info, note).unwrap();
    for registry in [typed, described] {
        let definitions = builder().registry(&registry).build().unwrap();
        let turn = Turn::<NoTools>::new(&definitions).registry(&registry).unwrap();
        assert_eq!(seen(turn.run(&response, &(), &context).unwrap()), handled);
    }
    handled
}

#[test]
fn a_null_that_strict_mode_forced_is_absent() {
    let sent =
        json!({ "parent": null, "assignee": null, "links": [{ "note": null, "weight": 1.5 }] });
    assert_eq!(run(Tool::EditTicket, false, sent.clone()), (sent.clone(), vec![]));
    let (given, pointers) = run(Tool::EditTicket, true, sent);
    assert_eq!(given, json!({ "parent": null, "links": [{ "weight": 1.5 }] }));
    assert_eq!(pointers, ["/assignee", "/links/0/note"]);

    let (given, pointers) =
        run(Tool::EditTicket, true, json!({ "parent": 1, "assignee": null, "points": null }));
    assert_eq!(given, json!({ "parent": 1 }));
    assert_eq!(pointers, ["/points", "/assignee"]);
}

#[test]
fn the_branch_that_matches_says_whether_a_null_was_forced() {
    let due = |at: Value| {
        let sent = json!({ "parent": 1, "points": null, "due": { "zone": null, "at": at } });
        run(Tool::EditTicket, true, sent).0["due"].take()
    };
    assert_eq!(due(json!("noon")), json!({ "zone": null, "at": "noon" }));
    assert_eq!(due(json!(12)), json!({ "at": 12 }));
}

#[test]
fn a_tool_with_plain_options_is_not_strict_and_keeps_its_null() {
    let sent = json!({ "assignee": null });
    assert_eq!(run(Tool::PlainTicket, true, sent.clone()), (sent, vec![]));
}

#[test]
fn such_a_tool_is_strict_once_the_program_says_that_null_is_absent() {
    let builder = Definitions::builder(Provider::OpenAiResponses).strict(true).tools(Tool::ALL);
    let definitions = builder.null_is_absent().build().unwrap();
    assert!(definitions.get("plain_ticket").unwrap().is_strict());
    let call = json!({ "type": "function_call", "call_id": "1", "name": "plain_ticket", "arguments": r#"{"assignee":null}"# });
    let (response, context) =
        (json!({ "output": [call] }).to_string(), Context::new().with(Seen::default()));
    Turn::<Tool>::new(&definitions).run(&response, &Echo, &context).unwrap();
    assert_eq!(*context.get::<Seen>().unwrap().lock().unwrap(), json!({}));
}
