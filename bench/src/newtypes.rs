//! The peer that a careful person writes by hand: serde derives with newtypes that check each
//! constraint, behind a map of boxed closures.

use std::collections::HashMap;

use harness::{Call, Contestant, Output};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const NAME: &str = "serde + newtypes";

pub type Tool = Box<dyn Fn(&str, Output) -> bool>;

/// Finds a call's closure in a map, and runs it.
pub fn registry(tools: impl IntoIterator<Item = (&'static str, Tool)>) -> Contestant<'static> {
    let tools: HashMap<_, _> = tools.into_iter().collect();
    Contestant::new(NAME, move |Call { name, text, .. }, output| {
        tools.get(name.as_str()).is_some_and(|tool| tool(text, output))
    })
}

/// Parses the calls of the four main workloads.
pub fn contestant() -> Contestant<'static> {
    fn parse<T: DeserializeOwned + Serialize>() -> Tool {
        Box::new(|text, output| output.take(&serde_json::from_str::<T>(text)))
    }
    registry([
        ("find_notes", parse::<Search>()),
        ("send_invoice", parse::<Invoice>()),
        ("save_source", parse::<Source>()),
        ("record_samples", parse::<Samples>()),
    ])
}

macro_rules! newtype {
    ($name:ident $(<$item:ident>)? ($inner:ty as $spelt:literal), |$value:ident| -> $unit:ty { $measure:expr }) => {
        #[derive(Deserialize, Serialize)]
        #[serde(try_from = $spelt)]
        pub struct $name<$($item,)? const MIN: i64, const MAX: i64>(pub $inner);

        impl<$($item,)? const MIN: i64, const MAX: i64> TryFrom<$inner> for $name<$($item,)? MIN, MAX> {
            type Error = &'static str;

            fn try_from($value: $inner) -> Result<Self, Self::Error> {
                let fits = (MIN as $unit..=MAX as $unit).contains(&$measure);
                if fits { Ok(Self($value)) } else { Err("out of bounds") }
            }
        }
    };
}

newtype!(Text(String as "String"), |text| -> usize { text.chars().count() });
newtype!(Integer(i64 as "i64"), |number| -> i64 { number });
newtype!(Number(f64 as "f64"), |number| -> f64 { number });
newtype!(List<T>(Vec<T> as "Vec<T>"), |items| -> usize { items.len() });

macro_rules! enums {
    ($($name:ident { $($variant:ident),* })*) => {$(
        #[derive(Deserialize, Serialize)]
        #[allow(non_camel_case_types)]
        pub enum $name { $($variant),* }
    )*};
}

enums! {
    Order { best, newest, oldest }
    Terms { prepaid, on_receipt, net_30, net_60 }
    Language { en, de, fr, ja }
}

macro_rules! structs {
    ($($name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Deserialize, Serialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name { $(pub $field: $type),* }
    )*};
}

structs! {
    Search { text: Text<1, 400>, count: Option<Integer<1, 50>>, order: Option<Order> }
    Invoice {
        subject: Text<1, 120>,
        message: Text<0, 1500>,
        customer_id: Integer<1, 4_000_000_000>,
        terms: Terms,
        language: Language,
        tax_rate: Number<0, 1>,
        draft: bool,
        remind: bool,
        labels: List<Text<1, 24>, 0, 8>,
        site: Site,
        lines: List<Line, 1, 40>,
        footer: Option<Text<0, 300>>,
    }
    Site {
        company: Text<1, 80>,
        town: Text<1, 50>,
        postcode: Text<4, 12>,
        latitude: Number<-90, 90>,
        longitude: Number<-180, 180>,
    }
    Line {
        code: Text<1, 16>,
        work: Text<1, 100>,
        hours: Integer<1, 500>,
        rate: Number<0, 10_000>,
        taxed: bool,
    }
    Source { file: Text<1, 1024>, source: Text<0, 12_000_000> }
    Samples {
        counts: List<Integer<-100_000_000, 100_000_000>, 1, 2000>,
        levels: List<Number<-1_000_000, 1_000_000>, 1, 2000>,
    }
}
