//! Reads the command line. Users' build scripts compile its parser too, so that is a small one.

use std::ffi::OsString;
use std::path::PathBuf;

use lexopt::{Arg, Parser};
use toolcast_codegen::{Builder, Provider, Reading};

pub const HELP: &str = include_str!("help.txt");

pub enum Command {
    Help,
    Version,
    Run(Box<Builder>, Action),
}

pub enum Action {
    Report { lists_fallbacks: bool },
    Print,
    Write(PathBuf),
    Compare(PathBuf),
}

/// A flag with its values: `Builder` cannot take it until the directory is known.
type Given = (&'static Flag, Vec<OsString>);

type Setter = fn(Builder, &[&str]) -> Result<Builder, String>;

struct Flag {
    name: &'static str,
    /// What the help calls each value.
    values: &'static [&'static str],
    /// `None` for a flag that picks the [`Action`].
    set: Option<Setter>,
}

const fn option(name: &'static str, values: &'static [&'static str], set: Setter) -> Flag {
    Flag { name, values, set: Some(set) }
}

static FLAGS: &[Flag] = &[
    Flag { name: "--fallbacks", values: &[], set: None },
    Flag { name: "--out", values: &["FILE"], set: None },
    Flag { name: "--check", values: &[], set: None },
    option("--reading", &["strict|standard"], |builder, values| match values[0] {
        "strict" => Ok(builder.reading(Reading::Strict)),
        "standard" => Ok(builder.reading(Reading::Standard)),
        other => Err(format!("unknown reading {other:?}; expected strict or standard")),
    }),
    option("--deny-warnings", &[], |builder, _| Ok(builder.deny_warnings())),
    option("--keep-optional", &[], |builder, _| Ok(builder.keep_optional())),
    option("--partial-all", &[], |builder, _| Ok(builder.partial_all())),
    option("--handler-fallback", &[], |builder, _| Ok(builder.handler_fallback())),
    option("--provider", &["PROVIDER"], |builder, values| {
        Ok(builder.provider(values[0].parse::<Provider>().map_err(|error| error.to_string())?))
    }),
    option("--include", &["TOOL"], |builder, values| Ok(builder.include(values[0]))),
    option("--exclude", &["TOOL"], |builder, values| Ok(builder.exclude(values[0]))),
    option("--keep-optional-for", &["TOOL"], |builder, values| {
        Ok(builder.keep_optional_for(values[0]))
    }),
    option("--answer", &["TOOL"], |builder, values| Ok(builder.answer(values[0]))),
    option("--partial", &["TOOL"], |builder, values| Ok(builder.partial(values[0]))),
    option("--rename-tool", &["TOOL", "NAME"], |builder, values| {
        Ok(builder.rename_tool(values[0], values[1]))
    }),
    option("--rename-type", &["TOOL", "FROM", "TO"], |builder, values| {
        Ok(builder.rename_type(values[0], values[1], values[2]))
    }),
    option("--map-format", &["FORMAT", "TYPE"], |builder, values| {
        Ok(builder.map_format(values[0], values[1]))
    }),
    option("--map-definition", &["NAME", "TYPE"], |builder, values| {
        Ok(builder.map_definition(values[0], values[1]))
    }),
    option("--map-place", &["TOOL", "POINTER", "TYPE"], |builder, values| {
        Ok(builder.map_place(values[0], values[1], values[2]))
    }),
    option("--derive", &["PATH"], |builder, values| Ok(builder.derive(values[0]))),
    option("--attribute", &["ATTRIBUTE"], |builder, values| Ok(builder.attribute(values[0]))),
    option("--type-attribute", &["TOOL", "TYPE", "ATTRIBUTE"], |builder, values| {
        Ok(builder.type_attribute(values[0], values[1], values[2]))
    }),
];

/// `words` leaves out the program's name. Flags can stand anywhere before a `--`.
pub fn parse(words: impl Iterator<Item = OsString>) -> Result<Command, String> {
    let (mut parser, mut operands, mut flags) = (Parser::from_args(words), Vec::new(), Vec::new());
    while let Some(word) =
        parser.next().map_err(|error| error.to_string().escape_debug().to_string())?
    {
        match word {
            Arg::Short('h') | Arg::Long("help") => return Ok(Command::Help),
            Arg::Short('V') | Arg::Long("version") => return Ok(Command::Version),
            Arg::Short(letter) => return Err(unknown_flag(&format!("-{letter}"))),
            Arg::Long(name) => flags.push(flag(&format!("--{name}"), &mut parser)?),
            Arg::Value(operand) => operands.push(operand),
        }
    }
    let mut operands = operands.into_iter();
    let command = operands.next().ok_or("expected a command: `check`, `generate` or `diff`")?;
    let command = match command.to_str() {
        Some("help") => return Ok(Command::Help),
        Some(command @ ("check" | "generate")) => command,
        Some("diff") => return Err("`diff` comes before its options".into()),
        _ => {
            return Err(format!(
                "unknown command {command:?}; expected `check`, `generate` or `diff`"
            ));
        }
    };
    let directory =
        operands.next().ok_or_else(|| format!("`{command}` needs the directory of tool files"))?;
    match operands.next() {
        Some(extra) => Err(format!("unexpected {extra:?}; `{command}` takes one directory")),
        None => assemble(command, Builder::new(directory), flags),
    }
}

/// Reads the values of `--name VALUE...` or `--name=VALUE ...`.
fn flag(name: &str, parser: &mut Parser) -> Result<Given, String> {
    let flag = FLAGS.iter().find(|flag| flag.name == name).ok_or_else(|| unknown_flag(name))?;
    let joined = parser.optional_value();
    if flag.values.is_empty() && joined.is_some() {
        return Err(format!("`{name}` takes no value"));
    }
    // A forgotten value must not swallow the next flag.
    let rest = std::iter::from_fn(|| {
        parser.try_raw_args()?.next_if(|word| !word.as_encoded_bytes().starts_with(b"--"))
    });
    let values: Vec<_> = joined.into_iter().chain(rest).take(flag.values.len()).collect();
    if values.len() < flag.values.len() {
        return Err(format!("expected `{name} {}`", flag.values.join(" ")));
    }
    Ok((flag, values))
}

fn unknown_flag(name: &str) -> String {
    let distances = FLAGS.iter().map(|flag| (strsim::osa_distance(name, flag.name), flag.name));
    match distances.min().filter(|(distance, _)| *distance <= 3) {
        Some((_, meant)) => format!("unknown option {name:?}; did you mean `{meant}`?"),
        None => format!("unknown option {name:?}"),
    }
}

fn assemble(command: &str, mut builder: Builder, flags: Vec<Given>) -> Result<Command, String> {
    let (mut lists_fallbacks, mut compares, mut out) = (false, false, None);
    for (flag, values) in flags {
        match (flag.set, flag.name, command) {
            (Some(set), ..) => {
                let texts: Option<Vec<_>> = values.iter().map(|value| value.to_str()).collect();
                let texts = texts.ok_or_else(|| format!("`{}` takes UTF-8 text", flag.name))?;
                builder = set(builder, &texts)?;
            }
            (_, "--fallbacks", "check") => lists_fallbacks = true,
            (_, "--check", "generate") => compares = true,
            (_, "--out", "generate") if out.is_some() => return Err("`--out` is repeated".into()),
            (_, "--out", "generate") => out = values.into_iter().next(),
            _ => return Err(format!("`{}` is not an option of `{command}`", flag.name)),
        }
    }
    let action = match out {
        None if command == "check" => Action::Report { lists_fallbacks },
        None => return Err("`generate` needs `--out FILE`".into()),
        Some(file) if file == "-" && compares => {
            return Err("`--check` needs a file, not `--out -`".into());
        }
        Some(file) if file == "-" => Action::Print,
        Some(file) if compares => Action::Compare(file.into()),
        Some(file) => Action::Write(file.into()),
    };
    Ok(Command::Run(Box::new(builder), action))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_help_has_every_flag_and_provider() {
        for flag in FLAGS {
            let usage = format!("\n  {} {}", flag.name, flag.values.join(" "));
            assert!(HELP.contains(&usage), "{usage}");
        }
        for provider in Provider::ALL {
            assert!(HELP.contains(provider.name()), "{provider}");
        }
    }
}
