//! Users' own types, on the way in and on the way out.

use std::collections::BTreeMap;

use jiff::Timestamp;
use toolcast_end_to_end::mapped::{Call, Handler, Partial, Tool, book, dispatch};
use toolcast_end_to_end::{Fare, Price};
use toolcast_runtime::{CallError, Context, FaultKind, Live, ToolError};
use url::Url;
use uuid::Uuid;

const ID: Uuid = Uuid::from_u128(0xa1);

/// A call with these members beside its id.
fn parse(members: &str) -> Result<book::Args, CallError> {
    Call::parse("book", &format!(r#"{{"id":"{ID}",{members}}}"#)).map(|Call::Book(args)| *args)
}

fn faults(members: &str) -> Vec<(String, FaultKind)> {
    let error = parse(members).unwrap_err();
    error.faults().iter().map(|fault| (fault.pointer().to_owned(), fault.kind())).collect()
}

#[test]
fn a_call_is_read_into_them_and_written_from_them() {
    let at: Timestamp = "2026-03-01T09:00:00Z".parse().unwrap();
    let args = book::Args {
        at: Some(at),
        links: Some(vec![Url::parse("https://tides.example/a").unwrap()].try_into().unwrap()),
        room: Some(9_007_199_254_740_993_u64),
        price: Some(Price { cents: 250, currency: "EUR".into() }),
        guests: Some(vec![book::Guest { age: Some(Some(7_u8)) }, book::Guest { age: Some(None) }]),
        host: Some(book::Host::String(ID)),
        keys: Some(BTreeMap::from([("door".into(), ID)])),
        slot: Some((at, 30)),
        floors: Some(BTreeMap::from([(2_u8, "loft".into())])),
        ..book::Args::new(ID)
    };
    let members = format!(
        r#""at":"{at}","links":["https://tides.example/a"],"room":9007199254740993,"price":{{"cents":250,"currency":"EUR"}},"guests":[{{"age":7}},{{"age":null}}],"host":"{ID}","keys":{{"door":"{ID}"}},"slot":["{at}",30],"floors":{{"2":"loft"}}"#
    );
    assert_eq!(parse(&members).unwrap(), args);
    assert_eq!(Call::Book(args.into()).arguments_json(), format!(r#"{{"id":"{ID}",{members}}}"#));
}

#[test]
fn they_can_be_the_extra_members_of_a_struct() {
    let members = format!(r#""seating":{{"side":"port","aisle":"{ID}"}}"#);
    let args = parse(&members).unwrap();
    let seating = args.seating.clone().unwrap();
    assert_eq!(seating.extra, BTreeMap::from([("aisle".into(), ID)]));
    assert_eq!(Call::Book(args.into()).arguments_json(), format!(r#"{{"id":"{ID}",{members}}}"#));
    assert_eq!(
        faults(r#""seating":{"aisle":"7"}"#),
        [("/seating/aisle".into(), FaultKind::Format)]
    );
}

#[test]
fn a_whole_number_is_an_integer_however_it_is_spelt() {
    let args = parse(r#""room":1.2e1"#).unwrap();
    assert_eq!((args.room, *args.seats, args.agent), (Some(12), 4_usize, None));
}

#[test]
fn a_default_is_read_only_if_no_type_within_it_could_refuse() {
    let args = book::Args::new(ID);
    assert_eq!((args.child.age, &*args.proxy), (Some(7), &book::Proxy::Auto));
    assert_eq!((args.escort, args.mirrors, args.relay), (None, None, None));
}

#[test]
fn a_constant_beside_one_stays_a_variant() {
    let payer = |text: &str| parse(&format!(r#""payer":"{text}""#)).unwrap().payer;
    assert_eq!(payer("me"), Some(book::Payer::Me));
    assert_eq!(payer(&ID.to_string()), Some(book::Payer::Custom(ID)));
    assert!(parse(r#""payer":"you""#).is_err());
}

#[test]
fn a_whole_f64_goes_back_as_plain_digits() {
    let args = parse(r#""rates":[42,0.5]"#).unwrap();
    assert_eq!(args.rates, Some(vec![42.0, 0.5]));
    assert_eq!(
        serde_json::to_string(&args).unwrap(),
        format!(r#"{{"id":"{ID}","rates":[42,0.5]}}"#)
    );
}

#[test]
fn an_unsigned_integer_has_all_the_bits_that_its_schema_allows() {
    assert_eq!(parse(r#""hash":18446744073709551615"#).unwrap().hash, Some(u64::MAX));
    assert_eq!(faults(r#""hash":-1"#), [("/hash".into(), FaultKind::OutOfRange)]);
    assert_eq!(
        faults(r#""serial":9223372036854775808"#),
        [("/serial".into(), FaultKind::OutOfRange)]
    );
}

#[test]
fn the_schema_is_enforced_first() {
    // `Uuid` alone would take this, and `u64` the zero.
    assert_eq!(
        faults(&format!(r#""agent":"{}""#, ID.simple())),
        [("/agent".into(), FaultKind::Format)]
    );
    assert_eq!(faults(r#""room":0"#), [("/room".into(), FaultKind::OutOfRange)]);
    assert_eq!(faults(r#""room":1.5,"at":3"#), [("/at".into(), FaultKind::WrongType)]);
}

#[test]
fn a_failed_conversion_is_a_fault_at_its_pointer() {
    for (members, pointer, words) in [
        (r#""room":1.5"#, "/room", "u64"),
        (r#""guests":[{},{"age":300}]"#, "/guests/1/age", "u8"),
        (r#""links":["http://a.example:99999"]"#, "/links/0", "port"),
        (r#""price":{"cents":5000000000,"currency":"EUR"}"#, "/price/cents", "u32"),
        (r#""price":{"cents":1,"currency":"EUR","note":"lost"}"#, "/price/note", "cannot take"),
    ] {
        assert_eq!(faults(members), [(pointer.to_owned(), FaultKind::Other)]);
        let message = parse(members).unwrap_err().to_string();
        assert!(message.contains(pointer) && message.contains(words), "{message}");
    }
}

#[test]
fn a_type_that_serde_buffers_loses_nothing() {
    let metered =
        |rest| format!(r#"{{"kind":"metered","from":"2026-03-01T10:00:00+01:00",{rest}}}"#);
    let fares = |last: &str| {
        format!(r#""fares":[{}{last}]"#, r#"{"kind":"flat","waived":null},"#.repeat(2000))
    };
    let from = "2026-03-01T09:00:00Z".parse().unwrap();
    let read = parse(&fares(&metered(r#""rate":0.1"#))).unwrap().fares.unwrap();
    assert_eq!(read[1999..], [Fare::Flat { waived: None }, Fare::Metered { rate: 0.1, from }]);

    for (rest, key) in [(r#""rate":1e300"#, "rate"), (r#""rate":1,"waived":true"#, "waived")] {
        let pointer = format!("/fares/2000/{key}");
        assert_eq!(faults(&fares(&metered(rest))), [(pointer, FaultKind::Other)]);
    }
}

#[test]
fn an_output_is_held_to_its_schema() {
    struct Desk(u16);

    impl Handler for Desk {
        fn book(&self, args: book::Args, _: &Context) -> Result<book::Output, ToolError> {
            Ok(book::Output { id: args.id, room: self.0 })
        }
    }

    let run = |room| dispatch(&Desk(room), "book", &format!(r#"{{"id":"{ID}"}}"#), &Context::new());
    assert_eq!(run(12).unwrap().to_string(), format!(r#"{{"id":"{ID}","room":12}}"#));
    assert_eq!(run(100).unwrap_err().output_error().unwrap().faults()[0].pointer(), "/room");
}

#[test]
fn a_view_shows_them_once_they_are_whole() {
    let mut live = Live::<Tool>::new("book").unwrap();
    live.push(&format!(r#"{{"id":"{ID}","links":["https://a.example/","https://b"#)).unwrap();
    let Some(Partial::Book(view)) = live.partial() else { panic!("the tool has a view") };
    assert_eq!((view.id, view.links.as_ref().map(Vec::len)), (Some(ID), Some(1)));
}
