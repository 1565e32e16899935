//! A definition that several tools use is one type.

use std::any::TypeId;
use std::collections::HashSet;

use toolcast_end_to_end::forge::{Call, Partial, Tool, bill, close_issue, open_issue, ship, visit};
use toolcast_runtime::Live;

const REPO: &str = r#"{"owner":"ann","name":"tides"}"#;

fn full_name(repo: &open_issue::Repo) -> String {
    format!("{}/{} ({})", repo.owner, repo.name, repo.visibility)
}

fn same<A: 'static, B: 'static>() -> bool {
    TypeId::of::<A>() == TypeId::of::<B>()
}

#[test]
fn one_function_takes_a_definition_from_two_tools() {
    let opened = Call::parse("open_issue", &format!(r#"{{"repo":{REPO},"title":"Late"}}"#));
    let closed = Call::parse("close_issue", &format!(r#"{{"repo":{REPO}}}"#));
    let (Ok(Call::OpenIssue(opened)), Ok(Call::CloseIssue(closed))) = (opened, closed) else {
        panic!("both calls are valid");
    };
    assert_eq!([&opened.repo, &closed.repo].map(full_name), ["ann/tides (public)"; 2]);
    let made = close_issue::required::Repo { owner: "ann".into(), name: "tides".parse().unwrap() };
    assert_eq!(open_issue::Repo::from(made), opened.repo);
}

#[test]
fn what_lies_within_it_is_shared_and_its_lookalikes_are_not() {
    assert!(same::<open_issue::RepoVisibility, close_issue::RepoVisibility>());
    assert!(same::<open_issue::Output, close_issue::Output>());
    assert!(same::<open_issue::OutputState, close_issue::OutputState>());
    assert!(!same::<close_issue::State, close_issue::OutputState>());
}

#[test]
fn equal_copies_with_one_title_are_one_type() {
    assert!(same::<bill::Billing, ship::To>() && same::<ship::From, ship::To>());
    // `Hash` was given for one tool's name of it, and `Eq` for both.
    assert_eq!(HashSet::from([bill::Billing::new("Cork"), ship::To::new("Cork")]).len(), 1);
}

#[test]
fn copies_that_differ_keep_their_own_rules() {
    assert!(!same::<bill::Billing, visit::Address>());
    assert!(Call::parse("visit", r#"{"address":{"city":"Cork"}}"#).is_err());
    // Only the checker can tell these two apart.
    let verdicts = ["bill", "ship"].map(|tool| Call::parse(tool, r#"{"rota":["mon"]}"#).is_ok());
    assert_eq!(verdicts, [true, false]);
}

#[test]
fn faults_in_a_shared_type_are_found_from_each_tool() {
    let repo = r#"{"owner":"a","name":"b","fork_of":{"owner":"a","name":"b","topics":["x","x"]}}"#;
    let error = Call::parse("close_issue", &format!(r#"{{"repo":{repo}}}"#)).unwrap_err();
    assert_eq!(error.faults()[0].pointer(), "/repo/fork_of/topics");
    let error = "B".parse::<open_issue::RepoName>().unwrap_err();
    assert!(error.to_string().contains("^[a-z]+$"), "{error}");
}

#[test]
fn a_shared_type_has_a_view() {
    let mut live = Live::<Tool>::new("open_issue").unwrap();
    live.push(r#"{"repo":{"owner":"an"#).unwrap();
    let Some(Partial::OpenIssue(view)) = live.partial() else { panic!("the tool has a view") };
    let owner = Some("an".to_owned());
    assert_eq!(view.repo, Some(open_issue::partial::Repo { owner, ..Default::default() }));
}

#[test]
fn a_tool_finds_its_own_pattern_among_the_shared_ones() {
    let parse =
        |branch| Call::parse("close_issue", &format!(r#"{{"repo":{REPO},"branch":"{branch}"}}"#));
    assert!(parse("mainsail").is_ok());
    assert_eq!(parse("main").unwrap_err().faults()[0].pointer(), "/branch");
}
